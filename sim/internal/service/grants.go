package service

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"time"

	"example.com/queuelab/sim/model"
)

// grantList is a client's grants, in order of scope, kind and time, so that a call visits only those on its entity's path.
type grantList []model.Grant

// alikeGrants is grants that differ only in their times. Each begins and ends later than the one before.
type alikeGrants []model.Grant

// newGrantList gives nil for nil.
func newGrantList(grants []model.Grant) grantList { return arranged(slices.Clone(grants)) }

// arranged sorts grants in place, and joins those that are alike and leave no gap.
func arranged(grants []model.Grant) grantList {
	slices.SortFunc(grants, func(a, b model.Grant) int {
		return cmp.Or(compareKinds(&a, &b), cmp.Compare(a.Valid.From, b.Valid.From))
	})
	list := grants[:0]
	for _, g := range grants {
		if n := len(list) - 1; n >= 0 && compareKinds(&list[n], &g) == 0 && min(g.Valid.From, g.Valid.To) <= list[n].Valid.To {
			list[n].Valid.To = max(list[n].Valid.To, g.Valid.To)
		} else {
			list = append(list, g)
		}
	}
	return list
}

func compareKinds(a, b *model.Grant) int {
	if order := compareScopes(a.Scope, b.Scope); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Rights, b.Rights), cmp.Compare(a.Within, b.Within))
}

// compareScopes ignores case, and allocates nothing. The names of entities are ASCII.
func compareScopes(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	lower := func(c byte) byte {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		return c
	}
	for i := range len(a) {
		if order := cmp.Compare(lower(a[i]), lower(b[i])); order != 0 {
			return order
		}
	}
	return 0
}

// after is the index that follows every grant of g's kind.
func (l grantList) after(g *model.Grant) int {
	return sort.Search(len(l), func(i int) bool { return compareKinds(&l[i], g) > 0 })
}

// onPathOf yields the grants whose scope is the entity, or a part of its name that begins or ends with a slash, or empty.
func (l grantList) onPathOf(entity string) iter.Seq[alikeGrants] {
	return func(yield func(alikeGrants) bool) {
		for n, rest := 0, l; n <= len(entity) && len(rest) > 0; n++ {
			if n > 0 && n < len(entity) && entity[n] != '/' && entity[n-1] != '/' {
				continue
			}
			scope := entity[:n]
			rest = rest[sort.Search(len(rest), func(i int) bool { return compareScopes(rest[i].Scope, scope) >= 0 }):]
			for len(rest) > 0 && compareScopes(rest[0].Scope, scope) == 0 {
				end := 1 + rest[1:].after(&rest[0])
				if !yield(alikeGrants(rest[:end])) {
					return
				}
				rest = rest[end:]
			}
		}
	}
}

// validAt returns the grant that holds at a time, or nil.
func (alike alikeGrants) validAt(t time.Duration) *model.Grant {
	if i := sort.Search(len(alike), func(i int) bool { return alike[i].Valid.From > t }) - 1; i >= 0 && t < alike[i].Valid.To {
		return &alike[i]
	}
	return nil
}

// validFrom reports whether one holds at a time, or at some later one.
func (alike alikeGrants) validFrom(t time.Duration) bool {
	for i := len(alike) - 1; i >= 0 && alike[i].Valid.To > t; i-- {
		if alike[i].Valid.To > alike[i].Valid.From {
			return true
		}
	}
	return false
}
