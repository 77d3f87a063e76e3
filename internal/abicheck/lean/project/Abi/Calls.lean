import Abi.Logic
/-!
# What each call does to a proof

The tactic runs a rule on symbols. At a call of `f` it tries the lemmas `f.spec`, `f.spec2` and so on, and unfolds `f`
if none applies. It finds a lemma's hypotheses among those at hand, except the last, which is the new goal.
-/
namespace Abi
variable {α β : Type} {E : Prop} {s : State} {f : Int → Int} {w : Writer} {r : Reader} {shape : Shape}
  {ls : List Layout} {frame : Abi.Frame} {bits : Nat} {len branch pos n i k : Int}

/-! ## Control -/

theorem pure.spec {Q} {x : α} (h : Q x s) : wp E (pure x) Q s := h
theorem bind.spec {Q} {m : Run β} {g : β → Run α} (h : wp E m (fun x s => wp E (g x) Q s) s) : wp E (m >>= g) Q s :=
  wp_bind.2 h

/-- Marks a condition on the path, which the tactic uses to drop paths that cannot be taken. -/
structure Taken (c : Prop) : Prop where
  holds : c

theorem ite.spec {Q} {c : Prop} [Decidable c] {x y : Run α} (h : (Taken c → wp E x Q s) ∧ (Taken ¬c → wp E y Q s)) :
    wp E (if c then x else y) Q s := wp_ite.2 ⟨(h.1 ⟨·⟩), (h.2 ⟨·⟩)⟩
theorem need.spec {Q} {c : Prop} [Decidable c] (h : c ∧ Q () s) : wp E (need c) Q s := wp_need.2 h

/-! ## Words -/

theorem Cell.new.spec {Q x} (h : Q ⟨s.cells.length⟩ { s with cells := s.cells ++ [x] }) : wp E (Cell.new x) Q s := h
theorem Cell.word.spec {Q z} (h : Q (s.cells.getD z.number 0) s) : wp E (Cell.word z) Q s := h
theorem Cell.store.spec {Q z x} (h : Q z { s with cells := s.cells.set z.number x }) : wp E (Cell.store z x) Q s := h

/-! ## The Writer -/

local notation "setting" => Setting f w r shape ls frame bits len branch

theorem Setting.parts (c : setting) : w.parts.length = ls.length := by simp [← c.layouts, Node.layouts]
theorem Setting.branches (c : setting) : w.branches = if shape.isChoice then (ls.length : Int) else 1 := by
  rw [Node.branches, c.shape_eq, c.parts]
theorem Setting.layout (c : setting) (low : 0 ≤ i) :
    (w.part branch i).frame.toLayout = nth ls (shape.partOf branch i) := by
  have : 0 ≤ shape.partOf branch i := by have := c.branch_eq; unfold Shape.partOf; split <;> omega
  rw [nth, if_pos this, ← c.layouts, Node.layouts, Node.part, c.shape_eq]
  simp only [List.getD_eq_getElem?_getD, List.getElem?_map]
  cases w.parts[(shape.partOf branch i).toNat]? <;> rfl

/-- The tag of constructor `i`. -/
def tagOf (w : Writer) (i : Int) : Word := w.tags.getD i.toNat 0

theorem Setting.tag {Q} (c : setting) (h : shape.hasTags ∧ 0 ≤ i ∧ i < ls.length) (go : Q (tagOf w i) s) :
    wp E (w.tag i) Q s := by
  have := c.tags
  rw [if_pos h.1] at this
  simp only [Node.tag, wp_bind, wp_need]
  exact ⟨by omega, go⟩

namespace Writer
theorem Frame.spec {Q} (c : setting) (h : Q frame s) : wp E w.Frame Q s := by rw [← c.frame_eq] at h; exact h
theorem Len.spec {Q} (c : setting) (h : Q len s) : wp E w.Len Q s := by rw [← c.len_eq] at h; exact h
theorem Branch.spec {Q} (c : setting) (h : Q branch s) : wp E w.Branch Q s := by rw [← c.branch_eq] at h; exact h
theorem Bits.spec {Q} (c : setting) (h : Q (bits : Int) s) : wp E w.Bits Q s := by rw [← c.bits_eq] at h; exact h
theorem Branches.spec {Q} (c : setting) (h : Q (if shape.isChoice then (ls.length : Int) else 1) s) :
    wp E w.Branches Q s := by rw [← c.branches] at h; exact h
theorem Part.spec {Q} (c : setting) (h : wp E (index ls (shape.partOf branch i)) Q s) : wp E (w.Part i) Q s := by
  rwa [Part, c.layouts, c.shape_eq, c.branch_eq]
theorem Require.spec {Q ok name} (h : Taken (ok = true) → Q () s) : wp True (w.Require ok name) Q s := by
  rw [Require, wp_ite]; exact ⟨(h ⟨·⟩), fun _ => ⟨trivial, _, rfl⟩⟩
theorem Enter.spec {Q} (h : Q () { s with region := s.region + pos }) : wp E (w.Enter pos) Q s := h
theorem put.spec {Q x} (h : Q () { s with writes := s.writes ++ [(s.region + pos, x)] }) : wp E (put pos x) Q s := h
theorem Number.spec {Q role} (h : wp E (put pos (stored n)) Q s) : wp E (w.Number pos role n) Q s := h
theorem Offset.spec {Q} (h : wp E (put pos (stored n)) Q s) : wp E (w.Offset pos n) Q s := h
theorem Null.spec {Q} (h : wp E (put pos (stored 0)) Q s) : wp E (w.Null pos) Q s := h
theorem Tag.spec {Q} (c : setting) (h : (shape.hasTags ∧ 0 ≤ i ∧ i < ls.length) ∧ wp E (put pos (tagOf w i)) Q s) :
    wp E (w.Tag pos i) Q s := wp_bind.2 (c.tag h.1 h.2)
theorem Pad.spec {Q} (h : Q () { s with writes := s.writes ++ block (s.region + pos) n fun _ => 0 }) :
    wp E (w.Pad pos n) Q s := h
theorem Blob.spec {Q data}
    (h : Q (pos + wordsFor data.length) { s with writes := s.writes ++ blob (s.region + pos) data }) :
    wp E (w.Blob pos data) Q s := h
end Writer

/-- Item `i` was encoded at these positions, so it can be decoded from them. -/
structure Placed (w : Writer) (r : Reader) (branch i b a k stop : Int) (dynamic : Bool) (ws : Writes) : Prop where
  back : Agrees r.wire ws → b + stop ≤ r.wire.length → (dynamic = true → r.wire.length < 2 ^ 256) →
    (w.part branch i).decode r.policy r.wire b a (b + k) = .ok (b + stop, w.value.item i)

theorem Writer.Child.spec {Q} (c : setting)
    (h : (0 ≤ i ∧ i < len ∧ 0 ≤ s.region ∧ 0 ≤ pos ∧ pos + (nth ls (shape.partOf branch i)).Head ≤ k) ∧
      ∀ stop ws, k ≤ stop → ((nth ls (shape.partOf branch i)).Dynamic = false → stop = k) →
        weigh f ws = f (s.region + pos + (nth ls (shape.partOf branch i)).Head) - f (s.region + pos) +
          (f (s.region + stop) - f (s.region + k)) →
        Placed w r branch i s.region pos k stop (nth ls (shape.partOf branch i)).Dynamic ws →
        Q stop { s with writes := s.writes ++ ws }) :
    wp True (w.Child i pos k) Q s := by
  obtain ⟨⟨low, high, region, start, room⟩, go⟩ := h
  rw [← c.layout low] at room go
  simp only [Child, wp_bind, wp_need, wp_get, wp_lift, c.len_eq, c.branch_eq]
  exact ⟨⟨low, high⟩, (c.good i low high _ _ _ region start room).mono
    fun x _ good => go x.1 x.2 good.1 good.2.1 good.2.2.1 ⟨good.2.2.2⟩⟩

/-! ## The Reader. No leniency is reached, so the policy does not matter. -/

namespace Reader
theorem wp_mind {Q l found} (h : found = false) (go : Q () s) : wp E (r.mind l found) Q s := by simpa [mind, h] using go
theorem wp_address {Q} : wp E (address pos) Q s ↔ Q (s.region + pos) s := Iff.rfl

theorem Frame.spec {Q} (c : setting) (h : Q frame s) : wp E r.Frame Q s := by
  rw [← c.frame_eq, ← c.node] at h; exact h
theorem Bits.spec {Q} (c : setting) (h : Q (bits : Int) s) : wp E r.Bits Q s := by
  rw [← c.bits_eq, ← c.node] at h; exact h
theorem Variants.spec {Q} (c : setting) (h : Q (w.top.variants : Int) s) : wp E r.Variants Q s := by
  rw [← c.node] at h; exact h
theorem Branches.spec {Q} (c : setting) (h : Q (if shape.isChoice then (ls.length : Int) else 1) s) :
    wp E r.Branches Q s := by rw [← c.branches, ← c.node] at h; exact h
theorem Lenient.spec {Q l} (h : False) : wp E (r.Lenient l pos) Q s := h.elim
theorem Part.spec {Q} (c : setting)
    (h : (shape.isChoice → ls.length ≤ 1 ∨ s.count ≠ 0) ∧ wp E (index ls (shape.partOf s.branch i)) Q s) :
    wp E (r.Part i) Q s := by
  simp only [Part, wp_bind, wp_get, wp_need, c.node, c.branches, c.layouts, c.shape_eq]
  exact ⟨by have := h.1; grind, h.2⟩
theorem Choose.spec {Q} (c : setting)
    (h : (s.count = 0 ∧ i = branch ∧ branch < if shape.isChoice then (ls.length : Int) else 1) ∧
      Q () { s with branch, count := 1 }) : wp E (r.Choose i) Q s := by
  obtain ⟨⟨fresh, rfl, high⟩, go⟩ := h
  simp only [Choose, wp_bind, wp_get, wp_need, c.node, c.branches]
  exact ⟨⟨fresh, by have := c.branch_eq; omega, high⟩, go⟩
theorem wp_allot {Q} (c : setting) (h : Q len { s with count := len, items := fun _ => none }) :
    wp E (allot len) Q s := by
  simp only [allot, wp_bind, wp_need]
  exact ⟨by have := c.len_eq; omega, h⟩
theorem Members.spec {Q} (c : setting)
    (h : (shape ≠ .array ∧ (shape.isChoice → ls.length ≤ 1)) ∧ Q len { s with count := len, items := fun _ => none }) :
    wp E r.Members Q s := by
  simp only [Members, wp_bind, wp_need, c.node, c.branches, c.shape_eq, c.parts, c.arity h.1.1]
  exact ⟨⟨by have := h.1.2; grind, h.1.1⟩, wp_allot c h.2⟩
theorem Elements.spec {Q} (c : setting)
    (h : (shape = .array ∧ n = len) ∧ Q len { s with count := len, items := fun _ => none }) :
    wp E (r.Elements n) Q s := by
  simp only [Elements, wp_bind, wp_need, c.node, c.shape_eq, h.1.2]
  exact ⟨h.1.1, wp_allot c h.2⟩
theorem Enter.spec {Q} (h : Q () { s with region := s.region + pos }) : wp E (r.Enter pos) Q s := h
theorem Back.spec {Q} (h : Q () { s with region := s.outer }) : wp E r.Back Q s := h
theorem End.spec {Q} (h : Q (s.next - s.region) s) : wp E r.End Q s := h
theorem Skip.spec {Q} (h : Q () { s with next := max s.next (s.region + n) }) : wp E (r.Skip n) Q s := h
theorem address.spec {Q} (h : Q (s.region + pos) s) : wp E (address pos) Q s := h
theorem Claim.spec {Q} (h : s.region + n ≤ r.wire.length ∧ wp E (r.Skip n) Q s) : wp E (r.Claim n) Q s := by
  simp only [Claim, wp_bind, wp_address]
  exact wp_mind (by simpa using h.1) h.2
theorem Follow.spec {Q}
    (h : s.region + numberAt r.wire (s.region + pos) = s.next ∧ Q () { s with outer := s.region, region := s.next }) :
    wp E (r.Follow pos) Q s := by
  simp only [Follow, Number, wp_bind, wp_address, wp_pure, wp_get, h.1]
  exact wp_mind (by simp) h.2
theorem IsTag.spec {Q} (c : setting) (h : (shape.hasTags ∧ 0 ≤ i ∧ i < ls.length) ∧
      ((branch < ls.length → tagOf w branch = tagOf w i → i = branch) →
        Q (decide (wordAt r.wire (s.region + pos) = tagOf w i)) s)) : wp E (r.IsTag pos i) Q s := by
  simp only [IsTag, wp_bind, wp_address, c.node]
  refine c.tag h.1 (h.2 fun _ same => ?_)
  have count := c.tags
  have := c.branch_eq
  rw [if_pos h.1.1] at count
  have := (List.getD_inj (by omega) (by omega) c.distinct).1 same
  omega
theorem Pad.spec {Q} (h : (∀ q, s.region + pos ≤ q → q < s.region + pos + n → numberAt r.wire q = 0) ∧ Q () s) :
    wp E (r.Pad pos n) Q s := by
  simp only [Pad, wp_bind, wp_address]
  refine wp_mind ?_ h.2
  simpa [mem_upTo, BitVec.toNat_eq, numberAt] using h.1
theorem Blob.spec {Q p data} (there : HasBlob r.wire p data)
    (h : (s.region + pos = p ∧ n = data.length ∧ 0 ≤ p ∧ p + wordsFor data.length ≤ r.wire.length ∧ p ≤ s.next ∧
      s.bytes = []) ∧ Q () { s with bytes := data, next := max s.next (p + wordsFor data.length) }) :
    wp E (r.Blob pos n) Q s := by
  obtain ⟨⟨rfl, rfl, low, high, claimed, fresh⟩, go⟩ := h
  simp only [Blob, wp_bind, wp_address, wp_need, wp_ite]
  refine ⟨by omega, fun _ => Claim.spec ⟨by omega, Skip.spec (wp_mind ?_ ?_)⟩, fun empty => ?_⟩
  · simp only [List.any_eq_false, mem_upTo]
    intro i range
    rw [there.byte i (by omega) range.2, List.getD_eq_getElem?_getD, List.getElem?_eq_none (by omega)]
    simp
  · rw [wp_modify, map_upTo, ← Int.add_assoc]
    · exact go
    · intro i _
      rw [there.byte i (by omega) (by simp; omega)]
      simp [*]
  · obtain rfl : data = [] := by simpa using empty
    cases s
    simp_all [Int.max_eq_left]
theorem Child.spec {Q b a stop dynamic ws} (c : setting) (placed : Placed w r branch i b a k stop dynamic ws)
    (h : (0 ≤ i ∧ i < s.count ∧ s.items i = none ∧ s.branch = branch ∧ Agrees r.wire ws) ∧
      (s.region = b ∧ pos = a ∧ s.next = b + k ∧ b + stop ≤ r.wire.length ∧
        (dynamic = true → r.wire.length < 2 ^ 256)) ∧
      Q () { s with next := b + stop, items := fun j => if j = i then some (w.value.item i) else s.items j }) :
    wp E (r.Child i pos) Q s := by
  obtain ⟨⟨low, high, fresh, rfl, agrees⟩, ⟨rfl, rfl, next, within, short⟩, go⟩ := h
  simp only [Child, wp_bind, wp_get, wp_need, wp_lift, c.node, next, placed.back agrees within short]
  exact ⟨⟨low, high, by simp [fresh]⟩, go⟩
end Reader

/-! ## Loops -/

variable {x : β} {init : α} {body : β → α → Run (ForInStep α)} {turn : Int → α → Run (ForInStep α)}
  {Q : α → State → Prop}

/-- How a loop goes on after one turn. -/
abbrev After (done onward : α → State → Prop) (result : ForInStep α) (s : State) : Prop :=
  match result with
  | .done a => done a s
  | .yield a => onward a s

theorem forIn_nil (h : Q init s) : wp E (forIn [] init body) Q s := h
theorem forIn_cons {xs : List β} (h : wp E (body x init) (After Q fun a => wp E (forIn xs a body) Q) s) :
    wp E (forIn (x :: xs) init body) Q s := by
  rw [List.forIn_cons, wp_bind]
  exact h.mono fun result _ _ go => by cases result <;> exact go

/-- `I` holds of the list that is left before each turn. -/
theorem forIn_invariant (I : List β → α → Prop) {xs : List β} (start : I xs init)
    (keeps : ∀ x rest a, I (x :: rest) a → wp E (body x a) (After Q fun a s' => s' = s ∧ I rest a) s)
    (stop : ∀ a, I [] a → Q a s) : wp E (forIn xs init body) Q s := by
  induction xs generalizing init with
  | nil => exact stop _ start
  | cons x xs ih =>
    refine forIn_cons ((keeps x xs init start).mono fun result _ _ go => ?_)
    cases result with
    | done => exact go
    | yield => exact go.1 ▸ ih go.2

/-- A search among an enum's constructors passes over the others, and stops at the value's own. -/
abbrev Finds (E : Prop) (turn : Int → α → Run (ForInStep α)) (init : α) (Q : α → State → Prop) (s : State)
    (first past branch : Int) : Prop :=
  (first ≤ branch ∧ branch < past) ∧
  (∀ i, first ≤ i → i < past → i ≠ branch →
    wp E (turn i init) (After (fun _ _ => False) fun a s' => a = init ∧ s' = s) s) ∧
  wp E (turn branch init) (After Q fun _ _ => False) s

theorem Finds.search {first past : Int} {xs : List Int} (h : Finds E turn init Q s first past branch)
    (all : ∀ i, i ∈ xs ↔ first ≤ i ∧ i < past) : wp E (forIn xs init turn) Q s := by
  refine forIn_invariant (fun rest a => a = init ∧ branch ∈ rest ∧ ∀ i ∈ rest, first ≤ i ∧ i < past)
    ⟨rfl, (all _).2 h.1, fun i => (all i).1⟩ ?_ (by simp)
  rintro i rest _ ⟨rfl, ahead, range⟩
  have ⟨here, later⟩ := List.forall_mem_cons.1 range
  by_cases own : i = branch
  · exact own ▸ h.2.2.mono fun result _ _ go => by cases result; exact go; exact go.elim
  · refine (h.2.1 i here.1 here.2 own).mono fun result _ _ go => ?_
    cases result with
    | done => exact go.elim
    | yield => exact ⟨go.2, go.1, by simpa [Ne.symm own] using ahead, later⟩

theorem forIn.spec (h : Q init s) : wp E (forIn [] init body) Q s := h
theorem forIn.spec2 {xs : List β} (h : wp E (body x init) (After Q fun a => wp E (forIn xs a body) Q) s) :
    wp E (forIn (x :: xs) init body) Q s := forIn_cons h
theorem forIn.spec3 (_ : Setting f w r .enum ls frame bits len branch) (h : Finds False turn init Q s i n branch) :
    wp False (forIn (upTo i n) init turn) Q s := h.search fun _ => mem_upTo
theorem forIn.spec4 (_ : Setting f w r .enum ls frame bits len branch)
    (h : Finds False turn init Q s n (i + 1) branch) :
    wp False (forIn (downTo i n) init turn) Q s := h.search fun _ => by rw [downTo, List.mem_reverse, mem_upTo]
theorem forIn.spec5 (h : (Taken (n ≤ i) → Q init s) ∧
      (Taken (i < n) → wp E (turn i init) (After Q fun a => wp E (forIn (upTo (i + 1) n) a turn) Q) s)) :
    wp E (forIn (upTo i n) init turn) Q s := by
  by_cases more : i < n
  · exact upTo_cons more ▸ forIn_cons (h.2 ⟨more⟩)
  · exact upTo_nil (Int.not_lt.1 more) ▸ h.1 ⟨by omega⟩
theorem forIn.spec6 (h : (Taken (i < n) → Q init s) ∧
      (Taken (n ≤ i) → wp E (turn i init) (After Q fun a => wp E (forIn (downTo (i - 1) n) a turn) Q) s)) :
    wp E (forIn (downTo i n) init turn) Q s := by
  by_cases over : i < n
  · exact downTo_nil over ▸ h.1 ⟨over⟩
  · exact downTo_cons (Int.not_lt.1 over) ▸ forIn_cons (h.2 ⟨by omega⟩)
theorem forIn.spec7 {turn : Unit → α → Run (ForInStep α)}
    (h : wp E (forIn ((() :: () :: () :: () :: List.replicate 99996 ())) init turn) Q s) :
    wp E (forIn turns init turn) Q s := h

end Abi
