package screen

func (u *UI) Lookup() {}
