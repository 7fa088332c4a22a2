// Package ordered drops repeats from lists that may be long, and keeps the order in which items first came.
package ordered

// Set is a list with no repeats. The zero Set is empty.
type Set[T comparable] struct {
	items   []T
	indexOf map[T]int
}

// Add appends an item if it is new, and returns its index.
func (s *Set[T]) Add(item T) int {
	i, ok := s.indexOf[item]
	if !ok {
		if s.indexOf == nil {
			s.indexOf = map[T]int{}
		}
		i = len(s.items)
		s.indexOf[item], s.items = i, append(s.items, item)
	}
	return i
}

// Items is nil if the set is empty.
func (s *Set[T]) Items() []T { return s.items }

// Distinct returns the first of each item, or nil for none.
func Distinct[T comparable](all []T) []T {
	var s Set[T]
	for _, item := range all {
		s.Add(item)
	}
	return s.items
}
