import Abi.Spec
/-!
# The step of the induction

Nothing here is trusted. `wp` says how a run ends, and `Step` is what each rule must meet.

An encoder gives its writes as a list, so the round trip splits in two. Any wire that `Agrees` with the writes
decodes to the value. And the writes never disagree, because they tile the head and the tail.

Tiling is a sum that telescopes. For any `f`, let a write at `p` weigh `f (p + 1) - f p`. Then a block from `p` to `q`
weighs `f q - f p`, and weights add. So no step needs to know that its children lie apart, or splits into cases.
-/
namespace Abi
variable {α β : Type} {E : Prop} {Q : α → State → Prop} {s : State}

/-- The result meets `P`. Or else it is a failed `Require`, which only `mayBeUnfit` allows. -/
def Ends (mayBeUnfit : Prop) (result : Except Failure α) (P : α → Prop) : Prop :=
  match result with
  | .ok x => P x
  | .error e => mayBeUnfit ∧ ∃ name, e = .unfit name

/-- Run from `s`, the action ends with a result and a state that meet `Q`. -/
def wp (mayBeUnfit : Prop) (m : Run α) (Q : α → State → Prop) (s : State) : Prop :=
  Ends mayBeUnfit (m s) fun x => Q x.1 x.2

theorem Ends.mono {r : Except Failure α} {P P' : α → Prop} (h : Ends E r P) (imp : ∀ x, r = .ok x → P x → P' x) :
    Ends E r P' := by
  cases r with
  | ok x => exact imp x rfl h
  | error e => exact h

theorem wp.mono {m : Run α} {P : α → State → Prop} (h : wp E m P s)
    (imp : ∀ x s', m s = .ok (x, s') → P x s' → Q x s') : wp E m Q s :=
  Ends.mono h fun x => imp x.1 x.2

theorem wp.ok {m : Run α} (h : wp False m Q s) : ∃ x s', m s = .ok (x, s') ∧ Q x s' := by
  unfold wp Ends at h
  split at h
  · exact ⟨_, _, ‹_›, h⟩
  · exact h.1.elim

theorem wp.of_run {m : Run α} {x s'} (h : wp E m Q s) (run : m s = .ok (x, s')) : Q x s' := by
  unfold wp at h; rw [run] at h; exact h

@[simp] theorem wp_pure {x : α} : wp E (pure x) Q s ↔ Q x s := Iff.rfl
@[simp] theorem wp_bind {m : Run β} {k : β → Run α} : wp E (m >>= k) Q s ↔ wp E m (fun x s => wp E (k x) Q s) s := by
  show Ends E (m s >>= _) _ ↔ Ends E (m s) _
  cases m s <;> exact Iff.rfl
@[simp] theorem wp_map {m : Run β} {k : β → α} : wp E (k <$> m) Q s ↔ wp E m (fun x s => Q (k x) s) s := by
  rw [map_eq_pure_bind, wp_bind]; exact Iff.rfl
@[simp] theorem wp_get {Q} : wp E get Q s ↔ Q s s := Iff.rfl
@[simp] theorem wp_set {Q} {t : State} : wp E (set t) Q s ↔ Q () t := Iff.rfl
@[simp] theorem wp_modify {Q g} : wp E (modify g) Q s ↔ Q () (g s) := Iff.rfl
@[simp] theorem wp_modifyGet {g : State → α × State} : wp E (modifyGet g) Q s ↔ Q (g s).1 (g s).2 := Iff.rfl
@[simp] theorem wp_throw {e} : wp E (throw e) Q s ↔ E ∧ ∃ name, e = .unfit name := Iff.rfl
@[simp] theorem wp_lift {r : Except Failure α} : wp E (liftM r) Q s ↔ Ends E r (Q · s) := by
  cases r <;> exact Iff.rfl
@[simp] theorem wp_ite {c : Prop} [Decidable c] {x y : Run α} :
    wp E (if c then x else y) Q s ↔ (c → wp E x Q s) ∧ (¬c → wp E y Q s) := by
  split <;> simp [*]
@[simp] theorem wp_need {Q} {c : Prop} [Decidable c] : wp E (need c) Q s ↔ c ∧ Q () s := by
  by_cases c <;> simp [need, *]

/-! ## Lists of numbers -/

theorem mem_upTo {a b i : Int} : i ∈ upTo a b ↔ a ≤ i ∧ i < b := by
  simp only [upTo, List.mem_map, List.mem_range]
  exact ⟨by rintro ⟨_, _, _⟩; omega, fun _ => ⟨(i - a).toNat, by omega, by omega⟩⟩
theorem upTo_nil {a b : Int} (h : b ≤ a) : upTo a b = [] := by simp [upTo]; omega
theorem upTo_cons {a b : Int} (h : a < b) : upTo a b = a :: upTo (a + 1) b := by
  have : (b - a).toNat = (b - (a + 1)).toNat + 1 := by omega
  simp [upTo, this, List.range_succ_eq_map]; omega
theorem upTo_snoc {a b : Int} (h : a ≤ b) : upTo a (b + 1) = upTo a b ++ [b] := by
  have : (b + 1 - a).toNat = (b - a).toNat + 1 := by omega
  simp [upTo, this, List.range_succ]; omega
theorem downTo_nil {a b : Int} (h : a < b) : downTo a b = [] := by rw [downTo, upTo_nil (by omega)]; rfl
theorem downTo_cons {a b : Int} (h : b ≤ a) : downTo a b = a :: downTo (a - 1) b := by simp [downTo, upTo_snoc h]
theorem map_upTo (l : List α) (g : Int → α) (h : ∀ i : Nat, (_ : i < l.length) → g i = l[i]) :
    (upTo 0 l.length).map g = l := by
  apply List.ext_getElem <;> simp [upTo]
  exact fun i _ _ => h i _

/-! ## Writes -/

def weigh (f : Int → Int) : Writes → Int
  | [] => 0
  | x :: xs => f (x.1 + 1) - f x.1 + weigh f xs
attribute [simp] weigh.eq_1 weigh.eq_2

@[simp] theorem weigh_append {f} {a b : Writes} : weigh f (a ++ b) = weigh f a + weigh f b := by
  induction a <;> simp [*]; omega

@[simp] theorem weigh_block {f p n g} : weigh f (block p n g) = f (p + max n 0) - f p := by
  have natural (k : Nat) : weigh f (block p k g) = f (p + k) - f p := by
    induction k with
    | zero => simp [block, upTo]
    | succ k ih => simp_all [block, upTo_snoc, Int.add_assoc]; omega
  by_cases h : n ≤ 0
  · simp [block, upTo_nil h, Int.max_eq_right h]
  · have := natural n.toNat
    rwa [show (n.toNat : Int) = max n 0 by omega, show block p (max n 0) g = block p n g by congr 1; omega] at this

def Agrees (wire : Wire) (ws : Writes) : Prop := ∀ x ∈ ws, wordAt wire x.1 = x.2

/-- The byte string is on the wire from word `p`. -/
structure HasBlob (wire : Wire) (p : Int) (data : List UInt8) : Prop where
  agrees : Agrees wire (block p (wordsFor data.length) (packed data))

variable {wire : Wire} {p n : Int}

@[simp] theorem agrees_nil : Agrees wire [] := by simp [Agrees]
@[simp] theorem agrees_append {a b} : Agrees wire (a ++ b) ↔ Agrees wire a ∧ Agrees wire b := by
  simp only [Agrees, List.forall_mem_append]
@[simp low] theorem agrees_word {x ws} : Agrees wire ((p, x) :: ws) ↔ wordAt wire p = x ∧ Agrees wire ws := by
  simp only [Agrees, List.forall_mem_cons]

/-- A number's word, under a name that `simp` leaves alone. -/
def stored (n : Int) : Word := .ofInt 256 n

@[simp] theorem agrees_number {ws} :
    Agrees wire ((p, stored n) :: ws) ↔ numberAt wire p = n % 2 ^ 256 ∧ Agrees wire ws := by
  rw [agrees_word, BitVec.toNat_eq, stored, BitVec.toNat_ofInt, numberAt]
  exact and_congr_left fun _ => by omega

theorem agrees_block {g} : Agrees wire (block p n g) ↔ ∀ j, 0 ≤ j → j < n → wordAt wire (p + j) = g j := by
  simp only [Agrees, block, List.forall_mem_map, mem_upTo, and_imp]

@[simp] theorem agrees_zeros :
    Agrees wire (block p n fun _ => 0#256) ↔ ∀ q, p ≤ q → q < p + n → numberAt wire q = 0 := by
  simp only [agrees_block, BitVec.toNat_eq, numberAt, BitVec.toNat_zero]
  refine ⟨fun h q _ _ => ?_, fun h j _ _ => ?_⟩
  · have := h (q - p) (by omega) (by omega)
    rw [show p + (q - p) = q by omega] at this; omega
  · have := h (p + j) (by omega) (by omega); omega

/-- A byte string's writes, under a name that `simp` leaves alone. -/
def blob (p : Int) (data : List UInt8) : Writes := block p (wordsFor data.length) (packed data)

@[simp] theorem agrees_blob {data} : Agrees wire (blob p data) ↔ HasBlob wire p data := ⟨.mk, (·.agrees)⟩
@[simp] theorem weigh_blob {f data} : weigh f (blob p data) = f (p + wordsFor data.length) - f p := by
  rw [blob, weigh_block, Int.max_eq_left (by simp; omega)]

theorem bigEndian_lt (byte) (n : Nat) : bigEndian byte n < 256 ^ n := by
  induction n with
  | zero => simp [bigEndian]
  | succ n ih => have := (byte n).toNat_lt; rw [bigEndian, Nat.pow_succ]; omega

theorem bigEndian_byte (byte) (i k : Nat) : bigEndian byte (i + k + 1) / 256 ^ k % 256 = (byte i).toNat := by
  induction k with
  | zero => have := (byte i).toNat_lt; simp only [bigEndian, Nat.pow_zero]; omega
  | succ k ih =>
    have := (byte (i + (k + 1))).toNat_lt
    rw [← ih, bigEndian, Nat.pow_succ', ← Nat.div_div_eq_div_mul]
    congr 2
    show _ = bigEndian byte (i + (k + 1))
    omega

theorem HasBlob.byte {data} (h : HasBlob wire p data) (i : Int) (low : 0 ≤ i) (high : i < 32 * wordsFor data.length) :
    byteAt wire p i = data.getD i.toNat 0 := by
  have := bigEndian_byte (fun k => data.getD (32 * (i / 32).toNat + k) 0) (i % 32).toNat (31 - i % 32).toNat
  rw [show (i % 32).toNat + (31 - i % 32).toNat + 1 = 32 by omega,
    show 32 * (i / 32).toNat + (i % 32).toNat = i.toNat by omega] at this
  rw [byteAt, agrees_block.1 h.agrees _ (by omega) (by omega), packed, BitVec.toNat_ofNat,
    Nat.mod_eq_of_lt (bigEndian_lt _ 32), ← UInt8.toNat_inj, UInt8.toNat_ofNat']
  exact this

/-! ## Words -/

theorem bitLen_le {x : Word} : bitLen x ≤ n ↔ 0 ≤ n ∧ x.toNat < 2 ^ n.toNat := by
  unfold bitLen
  split
  · simp [*, Nat.two_pow_pos]
  · rw [← Nat.log2_lt (by simpa [BitVec.toNat_eq] using ‹¬x = 0›)]; omega

/-! ## Layouts -/

/-- What every layout rule may assume of its parts, and must keep. -/
abbrev Sound (l : Layout) : Prop := 0 ≤ l.Head ∧ (l.Spread = true → l.Dynamic = true)

def anyDynamic (ls : List Layout) : Bool := ls.any (·.Dynamic)
def totalHead : List Layout → Int | [] => 0 | l :: ls => l.Head + totalHead ls
def widest : List Layout → Int | [] => 0 | l :: ls => max l.Head (widest ls)

@[simp] theorem nth_cons {l ls i} : nth (l :: ls) i = if i = 0 then l else nth ls (i - 1) := by
  by_cases h : 0 < i
  · rw [nth, nth, if_pos (by omega), if_neg (by omega), if_pos (by omega), show i.toNat = (i - 1).toNat + 1 by omega]
    rfl
  · by_cases i = 0
    · simp [nth, *]
    · rw [nth, nth, if_neg (by omega), if_neg ‹_›, if_neg (by omega)]
@[simp] theorem nth_nil {i} : nth [] i = {} := by simp [nth]

/-- The number of parts is open, so a loop over them needs a lemma. -/
structure Many (ls : List Layout) : Prop where
  sound : ∀ l ∈ ls, Sound l

abbrev Bounds (ls : List Layout) : Prop :=
  0 ≤ totalHead ls ∧ 0 ≤ widest ls ∧ ∀ i, Sound (nth ls i) ∧ (nth ls i).Head ≤ widest ls ∧
    ((nth ls i).Dynamic = true → anyDynamic ls = true)

theorem Many.bounds {ls} (h : Many ls) : Bounds ls := by
  induction ls with
  | nil => simp [Bounds, Sound, totalHead, widest]
  | cons l ls ih =>
    have ⟨first, rest⟩ := List.forall_mem_cons.1 h.sound
    have ⟨_, _, each⟩ := ih ⟨rest⟩
    refine ⟨by rw [totalHead]; omega, by rw [widest]; omega, fun i => ?_⟩
    have := each (i - 1)
    simp only [nth_cons, widest, anyDynamic, List.any_cons, Sound] at *
    grind

/-! ## The step -/

/-- What the induction shows of a type and a value, wherever they are placed. -/
def Good (f : Int → Int) (policy : Policy) (wire : Wire) (c : Codec) (v : Val) : Prop :=
  ∀ b a k, 0 ≤ b → 0 ≤ a → a + c.frame.Head ≤ k → Ends True (c.encode v b a k) fun (stop, ws) =>
    k ≤ stop ∧ (c.frame.Dynamic = false → stop = k) ∧
    weigh f ws = f (b + a + c.frame.Head) - f (b + a) + (f (b + stop) - f (b + k)) ∧
    (Agrees wire ws → b + stop ≤ wire.length → (c.frame.Dynamic = true → wire.length < 2 ^ 256) →
      c.decode policy wire b a (b + k) = .ok (b + stop, v))

/-- A Writer and a Reader of one node, whose items are `Good`. -/
structure Setting (f : Int → Int) (w : Writer) (r : Reader) (shape : Shape) (ls : List Layout) (frame : Frame)
    (bits : Nat) (len branch : Int) : Prop where
  node : r.toNode = w.toNode
  shape_eq : w.shape = shape
  layouts : w.layouts = ls
  frame_eq : w.frame = frame
  bits_eq : w.top.bits = bits
  len_eq : w.value.items.length = len
  branch_eq : w.value.branch = branch
  arity : shape ≠ .array → ((shape.arity w.top ls.length).getD 0 : Nat) = len
  tags : w.tags.length = if shape.hasTags then ls.length else 0
  distinct : w.tags.Nodup
  good : ∀ i, 0 ≤ i → i < len → Good f r.policy r.wire (w.part branch i) (w.value.item i)

/-- An atom's width. The tactic tries each only where it must. -/
structure OneOf (bits : Nat) (widths : List Nat) : Prop where
  mem : bits ∈ widths

abbrev Sized (shape : Shape) (bits variants : Nat) : Prop :=
  match shape with
  | .unsigned widths | .signed widths => OneOf bits widths
  | .member => OneOf bits [8] ∧ 1 ≤ variants ∧ variants ≤ 256
  | _ => True

/-- The head of a dynamic argument list can be left off the wire. -/
abbrev CanHide (frame : Frame) (wire : Wire) (b a k stop : Int) : Prop :=
  frame.Dynamic = true → frame.Inner ≤ stop - k ∧ (frame.Head = 0 ∨ frame.Head = 1 ∧ numberAt wire (b + a) = k)

/-- The rule's writes tile, and its decoder reads the value back from any wire that has them. -/
abbrev Returns (rule : Rule) (shape : Shape) (ls : List Layout) (frame : Frame) (len branch : Int) : Prop :=
  ∀ f w r bits, Setting f w r shape ls frame bits len branch → Sized shape bits w.top.variants →
    shape.holds { bits, variants := w.top.variants } w.value.word w.value.bytes →
    (shape = .bytes → w.value.bytes.length < 2 ^ 256) →
  ∀ b a k, 0 ≤ b → 0 ≤ a → a + frame.Head ≤ k →
  wp True (rule.Encode w a k) (s := { region := b }) fun stop s =>
    k ≤ stop ∧ (frame.Dynamic = false → stop = k) ∧
    weigh f s.writes = f (b + a + frame.Head) - f (b + a) + (f (b + stop) - f (b + k)) ∧
    (Agrees r.wire s.writes → b + stop ≤ r.wire.length → (frame.Dynamic = true → r.wire.length < 2 ^ 256) →
      (shape = .arguments → CanHide frame r.wire b a k stop) ∧
      wp False (rule.Decode r a) (s := { region := b, outer := b, next := b + k }) fun _ t =>
        t.next = b + stop ∧ t.cells.getD 0 0 = w.value.word ∧ t.bytes = w.value.bytes ∧ t.branch = branch ∧
        t.count = len ∧ ∀ j, 0 ≤ j → j < len → t.items j = some (w.value.item j))

abbrev Lays (rule : Rule) (ls : List Layout) (size : Int) (P : Frame → Prop) : Prop :=
  wp False (rule.Layout ls size) (fun frame _ => Sound frame.toLayout ∧ 0 ≤ frame.Inner ∧ P frame) {}

/-- The step of the induction for one form. -/
abbrev Step (rule : Rule) (shape : Shape) : Prop := ∀ size : Int, 0 ≤ size →
  match shape with
  | .tup | .struct => ∀ p, Sound p → Lays rule [p] size (Returns rule shape [p] · 1 0)
  | .pair => ∀ p q, Sound p → Sound q → Lays rule [p, q] size (Returns rule shape [p, q] · 2 0)
  | .sum => ∀ p q, Sound p → Sound q → Lays rule [p, q] size fun frame =>
    ∀ branch, 0 ≤ branch → branch < 2 → Returns rule shape [p, q] frame 1 branch
  | .array => ∀ p, Sound p → Lays rule [p] size fun frame =>
    ∀ len, 0 ≤ len → len < 2 ^ 256 → 0 ≤ len * p.Head → Returns rule shape [p] frame len 0
  | .fixedArray => ∀ p, Sound p → 0 ≤ size * p.Head → Lays rule [p] size (Returns rule shape [p] · size 0)
  | .enum => ∀ ls, Many ls → Bounds ls → 2 ≤ ls.length → Lays rule ls size fun frame =>
    ∀ branch : Int, 0 ≤ branch → branch < ls.length → branch < 2 ^ 256 → Returns rule shape ls frame 1 branch
  | .tuple | .arguments => ∀ ls, Many ls → Bounds ls → Lays rule ls size (Returns rule shape ls · ls.length 0)
  | _ => Lays rule [] size (Returns rule shape [] · 0 0)

end Abi
