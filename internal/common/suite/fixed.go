package suite

import (
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// One case for each layout rule, at the start of a region and away from it.
const (
	fixedSolcore = `unit = ()
word = 7
bool = true
address = 0x00112233445566778899aabbccddeeff00112233
bytes4 = 0x01020304
bytes32 = 0xab000000000000000000000000000000000000000000000000000000000000cd
bytes = 0x6162
string = "0123456789abcdef0123456789abcdefz"
array(word) = []
array(word) = [11,22,33]
pair(word,bool) = (7,true)
pair(unit,word) = ((),7)
pair(bytes,pair(word,bytes)) = (0x61,(7,0x6263))
pair(array(word),array(word)) = ([11],[22,33])
tup(pair(word,bool)) = (7,true)
tup(pair(word,array(word))) = (7,[11,22])
pair(bool,tup(array(word))) = (true,[])
sum(word,pair(word,bool)) = inl(7)
sum(word,pair(word,bool)) = inr((7,true))
sum(pair(word,word),bytes) = inl((7,8))
pair(word,sum(pair(word,word),bytes)) = (7,inr(0x61))
pair(sum(word,enum{A(word),B(word),C(word)}),bytes) = (inl(7),0x6162)
enum{A(pair(word,bool))} = A((7,true))
enum{A(word),B(word),C(word)} = A(7)
enum{A(word),B(pair(bool,word)),C(unit)} = C(())
enum{A(word),B(word),C(bytes)} = C(0x6162)
enum{A(array(word)),B(unit)} = A([11])
enum{A(enum{A(unit),B(word)}),B(bool)} = A(B(7))
array(pair(word,array(word))) = [(1,[2]),(3,[4])]
array(array(word)) = [[11,22],[]]`

	fixedSolidity = `uint256 = 7
uint24 = 16777215
int24 = -1
int256 = -57896044618658097711785492504343953926634992332820282019728792003956564819968
bool = true
address = 0x00112233445566778899aabbccddeeff00112233
bytes4 = 0x01020304
function = 0x00112233445566778899aabbccddeeff0011223301020304
bytes = 0x
bytes = 0x6162
string = "ééééééééééééééééé"
uint8[] = []
uint8[] = [11,22,33]
uint8[2] = [11,22]
uint8[2][] = [[11,22],[33,44]]
bytes[1] = [0x61]
bytes[] = [0x61,0x,0x6263]
uint256[][] = [[11,22],[]]
(uint8,bool) = (7,true)
(uint256[2],bytes) = ([11,22],0x61)
(bytes[2],uint256) = ([0x61,0x62],7)
(bytes,uint256[1]) = (0x61,[7])
((bool,uint256),uint256[]) = ((true,7),[11])
(uint256,bytes)[] = [(7,0x61),(8,0x)]
(uint8,()) = (7,())
uint8[0][] = [[],[]]`
)

// Fixed returns the cases above.
func (s *Suite) Fixed() []enum.Case {
	if s.Codec.Dialect().IsSolidity() {
		return s.parseCases(fixedSolidity)
	}
	return s.parseCases(fixedSolcore)
}

func (s *Suite) parseCases(lines string) (cases []enum.Case) {
	for line := range strings.SplitSeq(lines, "\n") {
		typeText, valueText, _ := strings.Cut(line, " = ")
		t := s.mustParse(typeText)
		cases = append(cases, enum.Case{Type: t, Value: s.mustParseValue(t, valueText)})
	}
	return cases
}

func (s *Suite) mustParseValue(t *model.Type, text string) model.Value {
	v, err := s.Codec.Dialect().ParseValue(t, text)
	if err != nil {
		panic(err)
	}
	return v
}
