package suite

import "example.com/abicheck/model"

// A Picker keeps the first few damaged wires of each name. Over cases in order of size, those are the smallest.
type Picker struct {
	PerSite int
	taken   map[pickerSite]int
}

// A pickerSite is the name of a change and its place. Zero-size types have sites of their own.
type pickerSite struct {
	name       string
	isZeroSize bool
}

// Pick returns the case's damaged wires whose sites still need one.
func (p *Picker) Pick(n *model.Node, v *model.Value) (picked []DamagedWire) {
	if p.taken == nil {
		p.taken = map[pickerSite]int{}
	}
	isZeroSize := ZeroSize(n.Type())
	isFull := func(name string) bool { return p.taken[pickerSite{name, isZeroSize}] >= p.PerSite }
	for _, damaged := range damagedBeyond(n, v, isFull, isSameNode) {
		_, err := (&model.Decoder{Work: WireWork}).Decode(n, damaged.Wire)
		// The model takes any bytes for a string, and a library may not.
		if isEncoding := err == nil && damaged.Damage != DamageNotUTF8; isEncoding {
			continue
		}
		p.taken[pickerSite{damaged.Name, isZeroSize}]++
		picked = append(picked, damaged)
	}
	return picked
}
