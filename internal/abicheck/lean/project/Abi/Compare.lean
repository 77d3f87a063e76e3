import Abi.Spec
/-!
# How a guard compares these definitions with the Go codec

The outcome of a decoding is compared as text, which Lean reads much faster than it does a term.
-/
namespace Abi

partial def Val.text (v : Val) : String :=
  s!"({v.word.toNat} {v.bytes} {v.branch} {v.items.map Val.text})"

def Failure.text : Failure → String
  | .panic => "panic"
  | .unfit name => s!"unfit {name}"
  | .refused l => s!"refused {l.ctorIdx}"

inductive Damage | none | set (i x : Nat) | cut | extend

def Damage.apply (wire : Wire) : Damage → Wire
  | .none => wire
  | .set i x => wire.set i (.ofNat 256 x)
  | .cut => wire.dropLast
  | .extend => wire ++ [0]

/-- What Go's decoder made of a wire, under the strict policy or the one that allows everything. -/
structure Reading where
  damage : Damage
  lenient : Bool
  outcome : String

/-- A value, what Go's encoder made of it, and some readings of that. -/
structure Guard where
  type : Ty
  value : Val
  encoded : Except Failure (List Nat)
  readings : List Reading

def Guard.holds (g : Guard) : Bool :=
  let isArguments : Bool := match g.type with | .mk form _ _ => form.shape == .arguments
  match tryEncode g.type g.value, g.encoded with
  | .error got, .error want => got == want
  | .ok _, .ok want =>
    let wire := (if isArguments then encodeArguments else encode) g.type g.value
    wire.map (·.toNat) == want && g.readings.all fun r =>
      match (if isArguments then decodeArguments else decode) (fun _ => r.lenient) g.type (r.damage.apply wire) with
      | .ok v => v.text == r.outcome
      | .error e => e.text == r.outcome
  | _, _ => false

end Abi
