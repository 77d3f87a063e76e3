package model

// IsByteString reports whether a value of this kind is any number of bytes.
func (k Kind) IsByteString() bool { return k == Bytes || k == String }

// IsSigned reports whether a value of this kind is a number in two's complement.
func (k Kind) IsSigned() bool { return k == Int }
