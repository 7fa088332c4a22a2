package container

// Link is an item's place in a [List].
type Link struct{ Prev, Next uint32 }

// Links holds the places of numbered items, each of which is in at most one of the lists that share it.
type Links struct{ all []Link }

// At returns the place of an item that Ensure has covered. The pointer is good until the next Ensure.
func (ls *Links) At(id uint32) *Link { return &ls.all[id] }

// Ensure makes a place for an item.
func (ls *Links) Ensure(id uint32) {
	if int(id) >= len(ls.all) {
		// A large step leaves little garbage, and the part that is not used yet takes no resident memory.
		all := make([]Link, 4*int(id)+16)
		copy(all, ls.all)
		ls.all = all
	}
}

// List is a doubly linked list of item numbers, from which any item leaves in O(1). 0 ends it.
type List struct{ Head, Tail uint32 }

// Push adds an item at the tail. Ensure must have covered it.
func (ls *Links) Push(l *List, id uint32) {
	*ls.At(id) = Link{Prev: l.Tail}
	if l.Tail == 0 {
		l.Head = id
	} else {
		ls.At(l.Tail).Next = id
	}
	l.Tail = id
}

// Remove takes an item out of its list.
func (ls *Links) Remove(l *List, id uint32) {
	link := *ls.At(id)
	if link.Prev == 0 {
		l.Head = link.Next
	} else {
		ls.At(link.Prev).Next = link.Next
	}
	if link.Next == 0 {
		l.Tail = link.Prev
	} else {
		ls.At(link.Next).Prev = link.Prev
	}
}

// InsertAfter adds an item behind another, or with 0 at the head.
func (ls *Links) InsertAfter(l *List, before, id uint32) {
	if before == l.Tail {
		ls.Push(l, id)
		return
	}
	next := &l.Head
	if before != 0 {
		next = &ls.At(before).Next
	}
	*ls.At(id) = Link{Prev: before, Next: *next}
	ls.At(*next).Prev = id
	*next = id
}
