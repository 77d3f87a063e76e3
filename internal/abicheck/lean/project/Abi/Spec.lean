/-!
# What is proved

This is all that a reviewer must read, besides the rules. It says what a rule can do, how rules make an
encoder and a decoder, and what the theorems claim. It has no proof, and imports nothing.
The claims and `Fits` are at the end. A definition with a Go method's name stands for that method of package model.

Positions count words. A rule's numbers are unbounded, and a word keeps them modulo 2^256.
-/
namespace Abi

/-! ## Words, values and types -/

abbrev Word := BitVec 256
abbrev Wire := List Word

/-- A value of any type. The fields that its type has no use for are zero. -/
structure Val where
  word : Word := 0
  bytes : List UInt8 := []
  branch : Nat := 0
  items : List Val := []

def Val.item (v : Val) (i : Int) : Val := v.items.getD i.toNat {}

/-- The sorts of node. A number has one of the listed widths, and a `member` is a Solidity enum. -/
inductive Shape
  | unit | unsigned (widths : List Nat) | signed (widths : List Nat) | member | bytes
  | pair | tup | tuple | arguments | struct | sum | enum | array | fixedArray
  deriving DecidableEq

@[simp] def Shape.isProduct : Shape → Bool | .pair | .tup | .tuple | .arguments => true | _ => false
@[simp] def Shape.isChoice : Shape → Bool | .struct | .sum | .enum => true | _ => false
@[simp] def Shape.hasTags : Shape → Bool | .struct | .enum => true | _ => false

/-- Which of a type's parts item `i` of a value belongs to. -/
@[simp] def Shape.partOf (s : Shape) (branch i : Int) : Int := if s.isProduct then i else branch

/-- The top of a type. `size` is the k of a `T[k]`. `hashes` has the Keccak of each constructor's signature.
Nothing is assumed of them, so the theorems hold whatever function Keccak is. -/
structure Top where
  size : Nat := 0
  bits : Nat := 0
  variants : Nat := 0
  hashes : List Word := []

/-- Which tops a shape has, and with how many parts. -/
@[simp] def Shape.admits (top : Top) (parts : Nat) : Shape → Bool
  | .unit | .bytes => parts = 0
  | .unsigned widths | .signed widths => parts = 0 ∧ top.bits ∈ widths
  | .member => parts = 0 ∧ top.bits = 8 ∧ 1 ≤ top.variants ∧ top.variants ≤ 256
  | .tup | .struct | .array | .fixedArray => parts = 1
  | .pair | .sum => parts = 2
  | .enum => 2 ≤ parts
  | .tuple | .arguments => true

/-- How many items a value has. An array's may have any number. -/
@[simp] def Shape.arity (top : Top) (parts : Nat) (s : Shape) : Option Nat :=
  match s with
  | .array => none
  | .fixedArray => some top.size
  | _ => some (if s.isChoice then 1 else parts)

/-- Which words and byte strings a value may have. -/
@[simp] def Shape.holds (top : Top) (word : Word) (bytes : List UInt8) : Shape → Bool
  | .unsigned _ => word.toNat < 2 ^ top.bits ∧ bytes = []
  | .signed _ => (word.toNat < 2 ^ (top.bits - 1) ∨ 2 ^ 256 - 2 ^ (top.bits - 1) ≤ word.toNat) ∧ bytes = []
  | .member => word.toNat < top.variants ∧ bytes = []
  | .bytes => word = 0
  | _ => word = 0 ∧ bytes = []

/-! ## What a rule runs in -/

structure Layout where
  Dynamic : Bool := false
  Head : Int := 0
  Spread : Bool := false
  deriving DecidableEq

structure Frame extends Layout where
  Inner : Int := 0
  deriving DecidableEq

inductive Role | data | tag | length | offset | padding deriving DecidableEq

/-- The ways in which a wire can be no encoding. A policy says which of them a decoder lets through. -/
inductive Leniency | sumTag | enumTag | bool | dirtyValue | padding | trailing | truncated | offset
  deriving DecidableEq

abbrev Policy := Leniency → Bool

inductive Failure | panic | unfit (condition : String) | refused (leniency : Leniency) deriving DecidableEq

/-- Positions on the wire with their words, oldest first. -/
abbrev Writes := List (Int × Word)

/-- All that one call of a rule can change. -/
structure State where
  /-- Where positions count from, and where they did before the last `Follow`. -/
  region : Int := 0
  outer : Int := 0
  writes : Writes := []
  /-- Where the decoder expects the next block. -/
  next : Int := 0
  /-- The value that the decoder is building. Its word is cell 0, and Go's other `*Word`s are the other cells. -/
  cells : List Word := [0]
  bytes : List UInt8 := []
  branch : Int := 0
  count : Int := 0
  items : Int → Option Val := fun _ => none

abbrev Run := StateT State (Except Failure)

/-- Where Go would panic. -/
def need (ok : Prop) [Decidable ok] : Run Unit := if ok then pure () else throw .panic

/-! ## Go's operations -/

def upTo (first past : Int) : List Int := (List.range (past - first).toNat).map fun (i : Nat) => first + i
def downTo (first last : Int) : List Int := (upTo last (first + 1)).reverse
/-- A loop that is not counted panics after these turns. -/
def turns : List Unit := List.replicate 100000 ()
@[simp] def quo (x y : Int) : Int := if 0 ≤ x then x / y else -(-x / y)
@[simp] def rem (x y : Int) : Int := x - y * quo x y
@[simp] def unsigned (x : Int) : Int := x % 2 ^ 64

def nth (parts : List Layout) (i : Int) : Layout := if 0 ≤ i then parts.getD i.toNat {} else {}
def index (parts : List Layout) (i : Int) : Run Layout := do need (0 ≤ i ∧ i < parts.length); return nth parts i
def slice (parts : List Layout) (first past : Int) : Run (List Layout) := do
  need (0 ≤ first ∧ first ≤ past ∧ past ≤ parts.length)
  return (parts.take past.toNat).drop first.toNat

def bitLen (x : Word) : Int := if x = 0 then 0 else x.toNat.log2 + 1

/-- A `*Word`. As in Go, `z.Add x y` stores the sum in `z`, and returns `z`. -/
structure Cell where number : Nat

namespace Cell
def new (x : Word) : Run Cell := modifyGet fun s => (⟨s.cells.length⟩, { s with cells := s.cells ++ [x] })
def word (z : Cell) : Run Word := return (← get).cells.getD z.number 0
def store (z : Cell) (x : Word) : Run Cell := modifyGet fun s => (z, { s with cells := s.cells.set z.number x })
variable (z x y : Cell) (n : Int)
def And : Run Cell := do z.store ((← x.word) &&& (← y.word))
def Or : Run Cell := do z.store ((← x.word) ||| (← y.word))
def Xor : Run Cell := do z.store ((← x.word) ^^^ (← y.word))
def Add : Run Cell := do z.store ((← x.word) + (← y.word))
def Sub : Run Cell := do z.store ((← x.word) - (← y.word))
def Not : Run Cell := do z.store (~~~(← x.word))
def Neg : Run Cell := do z.store (-(← x.word))
def Lsh : Run Cell := do z.store ((← x.word) <<< (min n 256).toNat)
def Rsh : Run Cell := do z.store ((← x.word) >>> (min n 256).toNat)
def SRsh : Run Cell := do z.store ((← x.word).sshiftRight (min n 256).toNat)
def Set : Run Cell := do z.store (← x.word)
def SetUint64 : Run Cell := z.store (.ofInt 256 n)
def SetOne : Run Cell := z.store 1
def SetAllOne : Run Cell := z.store (-1)
def Clear : Run Cell := z.store 0
def IsZero : Run Bool := return (← z.word) = 0
def Eq : Run Bool := return (← z.word) = (← x.word)
def Lt : Run Bool := return (← z.word) < (← x.word)
def Gt : Run Bool := return (← z.word) > (← x.word)
def LtUint64 : Run Bool := return (← z.word).toNat < n
def GtUint64 : Run Bool := return (← z.word).toNat > n
def BitLen : Run Int := return bitLen (← z.word)
def Sign : Run Int := do let x ← z.word; return if x = 0 then 0 else if x.toNat < 2 ^ 255 then 1 else -1
end Cell

/-! ## The wire's words and bytes. Past its ends they are zero. -/

def wordAt (wire : Wire) (p : Int) : Word := if 0 ≤ p then wire.getD p.toNat 0 else 0
def numberAt (wire : Wire) (p : Int) : Int := (wordAt wire p).toNat
/-- Byte `i` of the string that starts at word `p`. -/
def byteAt (wire : Wire) (p i : Int) : UInt8 := .ofNat ((wordAt wire (p + i / 32)).toNat / 256 ^ (31 - i % 32).toNat)
def bigEndian (byte : Nat → UInt8) : Nat → Nat | 0 => 0 | n + 1 => bigEndian byte n * 256 + (byte n).toNat
/-- Word `j` of a byte string. -/
def packed (data : List UInt8) (j : Int) : Word := .ofNat 256 (bigEndian (fun i => data.getD (32 * j.toNat + i) 0) 32)
@[simp] def wordsFor (bytes : Int) : Int := (bytes + 31) / 32
/-- Writes `n` words from position `p`. -/
def block (p n : Int) (word : Int → Word) : Writes := (upTo 0 n).map fun j => (p + j, word j)

/-! ## The Writer and the Reader -/

/-- A type that is ready to run. Its functions give the position after the value's tail. -/
structure Codec where
  frame : Frame := {}
  encode : Val → (region pos cursor : Int) → Except Failure (Int × Writes) := fun _ _ _ _ => throw .panic
  decode : Policy → Wire → (region pos next : Int) → Except Failure (Int × Val) := fun _ _ _ _ _ => throw .panic

/-- What the Writer and the Reader know of the type. -/
structure Node where
  shape : Shape
  top : Top
  tags : List Word
  frame : Frame
  parts : List Codec

namespace Node
variable (n : Node)
def layouts : List Layout := n.parts.map (·.frame.toLayout)
def branches : Int := if n.shape.isChoice then n.parts.length else 1
def tag (i : Int) : Run Word := do need (0 ≤ i ∧ i < n.tags.length); return n.tags.getD i.toNat 0
def part (branch i : Int) : Codec := n.parts.getD (n.shape.partOf branch i).toNat {}
def width (branch i : Int) : Int := (nth n.layouts (n.shape.partOf branch i)).Head
end Node

/-- Runs `item` for `n` items from number `i`, with heads side by side from `pos`. Each starts in the same region. -/
def row {α : Type} (item : Int → Int → α → Run α) (width : Int → Int) : (n : Nat) → (i pos : Int) → α → Run α
  | 0, _, _, x => pure x
  | n + 1, i, pos, x => do
    let before ← get
    let x ← item i pos x
    modify fun s => { s with region := before.region, outer := before.outer }
    row item width n (i + 1) (pos + width i) x

/-- What `Encode` runs in. Its writes are only noted here, and `tryEncode` makes the wire of them. -/
structure Writer extends Node where
  value : Val

namespace Writer
def write (writes : Int → Writes) : Run Unit := modify fun s => { s with writes := s.writes ++ writes s.region }
def put (pos : Int) (x : Word) : Run Unit := write fun region => [(region + pos, x)]

def Frame (w : Writer) : Run Abi.Frame := pure w.frame
def Len (w : Writer) : Run Int := pure w.value.items.length
def Branch (w : Writer) : Run Int := pure w.value.branch
def Branches (w : Writer) : Run Int := pure w.branches
def Bits (w : Writer) : Run Int := pure w.top.bits
def Part (w : Writer) (i : Int) : Run Layout := index w.layouts (w.shape.partOf w.value.branch i)
def Atom (w : Writer) : Run Cell := Cell.new w.value.word
def Bytes (w : Writer) : Run (List UInt8) := pure w.value.bytes
def Require (_ : Writer) (ok : Bool) (name : String) : Run Unit := if ok then pure () else throw (.unfit name)
def Enter (_ : Writer) (pos : Int) : Run Unit := modify fun s => { s with region := s.region + pos }
def Data (_ : Writer) (pos : Int) (x : Cell) : Run Unit := do put pos (← x.word)
def Number (_ : Writer) (pos : Int) (_ : Role) (n : Int) : Run Unit := put pos (.ofInt 256 n)
def Offset (_ : Writer) (pos target : Int) : Run Unit := put pos (.ofInt 256 target)
def Null (_ : Writer) (pos : Int) : Run Unit := put pos (.ofInt 256 0)
def Tag (w : Writer) (pos i : Int) : Run Unit := do put pos (← w.tag i)
def Pad (_ : Writer) (pos n : Int) : Run Unit := write fun region => block (region + pos) n fun _ => 0
def Blob (_ : Writer) (pos : Int) (data : List UInt8) : Run Int := do
  write fun region => block (region + pos) (wordsFor data.length) (packed data)
  return pos + wordsFor data.length
def Child (w : Writer) (i pos cursor : Int) : Run Int := do
  need (0 ≤ i ∧ i < w.value.items.length)
  let (stop, writes) ← (w.part w.value.branch i).encode (w.value.item i) (← get).region pos cursor
  write fun _ => writes
  return stop
def Children (w : Writer) (pos cursor : Int) : Run Int :=
  row w.Child (w.width w.value.branch) w.value.items.length 0 pos cursor
def Each (w : Writer) (pos stride cursor : Int) (item : Writer → Int → Int → Int → Run Int) : Run Int :=
  row (item w) (fun _ => stride) w.value.items.length 0 pos cursor
end Writer

/-- What `Decode` runs in. It builds its value in the `State`. -/
structure Reader extends Node where
  policy : Policy
  wire : Wire

namespace Reader
/-- Refuses a wire that is no encoding in this way, unless the policy lets it through. -/
def mind (r : Reader) (l : Leniency) (found : Bool) : Run Unit :=
  if found && !r.policy l then throw (.refused l) else pure ()
def address (pos : Int) : Run Int := return (← get).region + pos
def allot (n : Int) : Run Int := do need (0 ≤ n); modify ({ · with count := n, items := fun _ => none }); return n

def Frame (r : Reader) : Run Abi.Frame := pure r.frame
def Branches (r : Reader) : Run Int := pure r.branches
def Bits (r : Reader) : Run Int := pure r.top.bits
def Variants (r : Reader) : Run Int := pure r.top.variants
def Allows (r : Reader) (l : Leniency) : Run Bool := pure (r.policy l)
def Lenient (r : Reader) (l : Leniency) (_ : Int) : Run Unit := r.mind l true
def Part (r : Reader) (i : Int) : Run Layout := do
  need (r.branches ≤ 1 ∨ (← get).count ≠ 0)
  index r.layouts (r.shape.partOf (← get).branch i)
def Choose (r : Reader) (i : Int) : Run Unit := do
  need ((← get).count = 0 ∧ 0 ≤ i ∧ i < r.branches)
  modify ({ · with branch := i, count := 1 })
def Members (r : Reader) : Run Int := do
  need (r.branches ≤ 1 ∧ r.shape ≠ .array)
  allot ((r.shape.arity r.top r.parts.length).getD 0)
def Elements (r : Reader) (n : Int) : Run Int := do need (r.shape = .array); allot n
def Enter (_ : Reader) (pos : Int) : Run Unit := modify fun s => { s with region := s.region + pos }
def Back (_ : Reader) : Run Unit := modify fun s => { s with region := s.outer }
def End (_ : Reader) : Run Int := return (← get).next - (← get).region
def Skip (_ : Reader) (n : Int) : Run Unit := modify fun s => { s with next := max s.next (s.region + n) }
def Claim (r : Reader) (n : Int) : Run Unit := do r.mind .truncated ((← address n) > r.wire.length); r.Skip n
def Number (r : Reader) (pos : Int) (_ : Role) : Run Int := return numberAt r.wire (← address pos)
def IsNull (r : Reader) (pos : Int) : Run Bool := return numberAt r.wire (← address pos) = 0
def IsTag (r : Reader) (pos i : Int) : Run Bool := return wordAt r.wire (← address pos) = (← r.tag i)
def Atom (r : Reader) (pos : Int) : Run Cell := do Cell.store ⟨0⟩ (wordAt r.wire (← address pos))
def Follow (r : Reader) (pos : Int) : Run Unit := do
  let target ← address (← r.Number pos .offset)
  r.mind .offset (target ≠ (← get).next)
  modify fun s => { s with outer := s.region, region := target }
def Pad (r : Reader) (pos n : Int) : Run Unit := do
  let p ← address pos
  r.mind .padding ((upTo p (p + n)).any (wordAt r.wire · ≠ 0))
def Blob (r : Reader) (pos n : Int) : Run Unit := do
  let p ← address pos
  need (n = 0 ∨ 0 < n ∧ 0 ≤ p)
  if n ≠ 0 then
    r.Claim (pos + wordsFor n)
    r.mind .padding ((upTo n (32 * wordsFor n)).any (byteAt r.wire p · ≠ 0))
    modify ({ · with bytes := (upTo 0 n).map (byteAt r.wire p) })
/-- Go lets a rule decode an item twice. Here that panics, so no such rule is proved. -/
def Child (r : Reader) (i pos : Int) : Run Unit := do
  let s ← get
  need (0 ≤ i ∧ i < s.count ∧ (s.items i).isNone)
  let (next, v) ← (r.part s.branch i).decode r.policy r.wire s.region pos s.next
  set { s with next, items := fun j => if j = i then some v else s.items j }
def Children (r : Reader) (n pos : Int) : Run Unit := do
  row (fun i pos _ => r.Child i pos) (r.width (← get).branch) n.toNat 0 pos ()
def Each (r : Reader) (n pos stride : Int) (item : Reader → Int → Int → Run Unit) : Run Unit :=
  row (fun i pos _ => item r i pos) (fun _ => stride) n.toNat 0 pos ()
end Reader

/-! ## From rules to a codec -/

structure Rule where
  Layout : List Abi.Layout → Int → Run Frame
  Encode : Writer → Int → Int → Run Int
  Decode : Reader → Int → Run Unit

/-- One row of a grammar. A tag is the number in the first `tagBytes` bytes of a hash. -/
structure Form where
  shape : Shape
  rule : Rule
  tagBytes : Nat

def Form.tags (form : Form) (top : Top) : List Word := top.hashes.map (·.ushiftRight (256 - 8 * form.tagBytes))

/-- A type is any finite tree of forms. -/
inductive Ty | mk (form : Form) (top : Top) (parts : List Ty)

def State.value (s : State) : Val :=
  ⟨s.cells.getD 0 0, s.bytes, s.branch.toNat, (upTo 0 s.count).map fun i => (s.items i).getD {}⟩

def Node.codec (node : Node) (rule : Rule) : Codec where
  frame := node.frame
  encode v region pos cursor := do
    let (stop, s) ← rule.Encode ⟨node, v⟩ pos cursor { region }
    return (stop, s.writes)
  decode policy wire region pos next := do
    let (_, s) ← rule.Decode ⟨node, policy, wire⟩ pos { region, outer := region, next }
    return (s.next, s.value)

def assemble (form : Form) (top : Top) (parts : List Codec) : Codec :=
  match form.rule.Layout (parts.map (·.frame.toLayout)) top.size {} with
  | .ok (frame, _) => Node.codec ⟨form.shape, top, form.tags top, frame, parts⟩ form.rule
  | .error _ => {}

mutual
def Ty.codec : Ty → Codec | .mk form top parts => assemble form top (codecs parts)
def codecs : List Ty → List Codec | [] => [] | t :: ts => t.codec :: codecs ts
end

/-- The head starts the wire, and the tail follows it. The last write to a position wins. -/
def tryEncode (t : Ty) (v : Val) : Except Failure Wire := do
  let (stop, writes) ← t.codec.encode v 0 0 t.codec.frame.Head
  if writes.any (·.1 < 0) then throw .panic
  return (upTo 0 stop).map fun p => (writes.reverse.lookup p).getD 0

def encode (t : Ty) (v : Val) : Wire := (tryEncode t v).toOption.getD []

/-- A wire that is too short or too long is refused, unless the policy lets it through. -/
def decode (policy : Policy) (t : Ty) (wire : Wire) : Except Failure Val := do
  if t.codec.frame.Head > wire.length ∧ !policy .truncated then throw (.refused .truncated)
  let (next, v) ← t.codec.decode policy wire 0 0 t.codec.frame.Head
  if next < wire.length ∧ !policy .trailing then throw (.refused .trailing)
  return v

def isStatic (t : Ty) : Bool := !t.codec.frame.Dynamic

/-- A dynamic argument list's head is left off the wire. The decoder takes it to point at the word after it. -/
def hidden (t : Ty) : Nat := if isStatic t then 0 else t.codec.frame.Head.toNat

def encodeArguments (t : Ty) (v : Val) : Wire := (encode t v).drop (hidden t)

def decodeArguments (policy : Policy) (t : Ty) (wire : Wire) : Except Failure Val :=
  if !isStatic t ∧ t.codec.frame.Inner > wire.length ∧ !policy .truncated then throw (.refused .truncated)
  else decode policy t (List.replicate (hidden t) 1 ++ wire)

/-! ## The side conditions -/

/-- The types of a grammar. Nothing bounds their depth, or their number of members or constructors. -/
inductive IsType (grammar : List Form) : Ty → Prop
  | mk {form top parts} : form ∈ grammar → form.shape.admits top parts.length →
    top.hashes.length = (if form.shape.hasTags then parts.length else 0) →
    (∀ part ∈ parts, IsType grammar part) → IsType grammar (.mk form top parts)

/-- `test` passes for the value and for each value inside it. It is given the number of the type's parts. -/
inductive Everywhere (test : Form → Top → Nat → Val → Bool) : Ty → Val → Prop
  | mk {form top parts v} : test form top parts.length v →
    (∀ i < v.items.length, ∀ part, parts[(form.shape.partOf v.branch i).toNat]? = some part →
      Everywhere test part (v.item i)) → Everywhere test (.mk form top parts) v

def isValue (form : Form) (top : Top) (parts : Nat) (v : Val) : Bool :=
  form.shape.holds top v.word v.bytes ∧ v.branch < (if form.shape.isChoice then parts else 1) ∧
    (form.shape.arity top parts).all (· = v.items.length)

/-- A byte string counts as an array: one of 2^256 bytes has fewer words than that, but its length wraps. -/
def hasShortArray (form : Form) (_ : Top) (_ : Nat) (v : Val) : Bool :=
  (form.shape = .array → v.items.length < 2 ^ 256) ∧ v.bytes.length < 2 ^ 256

def hasDistinctTags (form : Form) (top : Top) (_ : Nat) (_ : Val) : Bool := (form.tags top).Nodup

/-- `Fits`, but for distinct tags. -/
structure NearlyFits (grammar : List Form) (t : Ty) (v : Val) : Prop where
  type : IsType grammar t
  value : Everywhere isValue t v
  arrayLength : Everywhere hasShortArray t v
  /-- The rules' own conditions: no `Require` fails. -/
  required : ∀ name, tryEncode t v ≠ .error (.unfit name)

structure Fits (grammar : List Form) (t : Ty) (v : Val) : Prop extends NearlyFits grammar t v where
  distinctTags : Everywhere hasDistinctTags t v

/-! ## The claims. Each round trip holds under every policy, the strict one included. -/

variable (grammar : List Form)

/-- So `encode` is never its fallback, the empty wire, in the claims below. -/
def EncodeSucceeds : Prop := ∀ t v, Fits grammar t v → tryEncode t v = .ok (encode t v)

def DecodeEncodeFits : Prop :=
  ∀ t v, Fits grammar t v → (encode t v).length < 2 ^ 256 → ∀ policy, decode policy t (encode t v) = .ok v

def DecodeEncodeStatic : Prop :=
  ∀ t, isStatic t = true → ∀ v, Fits grammar t v → ∀ policy, decode policy t (encode t v) = .ok v

def DecodeEncodeDynamic : Prop :=
  ∀ t, isStatic t = false → ∀ v, Fits grammar t v → (encode t v).length < 2 ^ 256 →
    ∀ policy, decode policy t (encode t v) = .ok v

def DecodeEncodeArguments : Prop :=
  ∀ form top parts v, form.shape = .arguments → let t := Ty.mk form top parts
    Fits grammar t v → (encode t v).length < 2 ^ 256 → ∀ policy, decodeArguments policy t (encodeArguments t v) = .ok v

/-- The hypotheses can be met, for each form. -/
def FitsCanBeMet : Prop :=
  ∀ form ∈ grammar, ∃ top parts v,
    Fits grammar (.mk form top parts) v ∧ (encode (.mk form top parts) v).length < 2 ^ 256

/-- Without distinct tags the round trip is false, even for the decoder that lets everything through. -/
def DistinctTagsNeeded : Prop :=
  ∃ t v, NearlyFits grammar t v ∧ (encode t v).length < 2 ^ 256 ∧ decode (fun _ => true) t (encode t v) ≠ .ok v

end Abi
