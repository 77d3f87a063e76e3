import Abi.Calls
/-!
# Any number of items

`Children` and `Each` are one loop, `row`. Its lemmas ask for the step of one item, at any place.
One or two items are taken one by one instead, so that an encoder and a decoder need not loop alike.
-/
namespace Abi
variable {E : Prop} {s t : State} {f : Int → Int} {w : Writer} {r : Reader} {shape : Shape}
  {ls : List Layout} {frame : Abi.Frame} {bits : Nat} {len branch pos n k : Int}
  {put : Int → Int → Int → Run Int} {take : Int → Int → Unit → Run Unit} {width width' : Int → Int}

local notation "setting" => Setting f w r shape ls frame bits len branch

def span (width : Int → Int) : Nat → Int → Int
  | 0, _ => 0
  | n + 1, i => width i + span width n (i + 1)

theorem span_const (c : Int) (n : Nat) (i) : span (fun _ => c) n i = n * c := by
  induction n generalizing i <;> simp [span, Int.add_mul, *]; omega

theorem span_parts (ls : List Layout) (i) (h : ∀ j, 0 ≤ j → width (i + j) = (nth ls j).Head) :
    span width ls.length i = totalHead ls := by
  induction ls generalizing i with
  | nil => rfl
  | cons l ls ih =>
    rw [List.length_cons, span, totalHead, ih, show width i = l.Head by simpa using h 0]
    intro j _
    simpa [Int.add_assoc, show 1 + j ≠ 0 by omega, show 1 + j - 1 = j by omega] using h (1 + j) (by omega)

theorem span_nonneg (n : Nat) (i : Int) (h : ∀ j : Int, i ≤ j → j < i + n → 0 ≤ width j) : 0 ≤ span width n i := by
  induction n generalizing i with
  | zero => simp [span]
  | succ n ih => have := h i; have := ih (i + 1) fun j _ _ => h j (by omega) (by omega); rw [span]; omega

/-- The width of all the items' heads. -/
@[simp] def heads (shape : Shape) (ls : List Layout) (len branch : Int) : Int :=
  if shape.isProduct then totalHead ls else len * (nth ls branch).Head

theorem Setting.widths (c : setting) : w.width branch = fun i => (nth ls (shape.partOf branch i)).Head := by
  funext i; rw [Node.width, c.layouts, c.shape_eq]

theorem Setting.spans (c : setting) :
    span (fun i => (nth ls (shape.partOf branch i)).Head) w.value.items.length 0 = heads shape ls len branch := by
  unfold heads Shape.partOf
  split
  · have : w.value.items.length = ls.length := by
      have := c.arity; have := c.len_eq
      cases shape <;> simp_all <;> omega
    exact this ▸ span_parts ls 0 (by simp)
  · rw [span_const, c.len_eq]

/-- The runs of an encoder's items, from number `i`, with the writes before and after them all. -/
inductive Chain (put : Int → Int → Int → Run Int) (width : Int → Int) (s : State) :
    Nat → (i pos k stop : Int) → Writes → Writes → Prop
  | nil {i pos k ws} : Chain put width s 0 i pos k k ws ws
  | cons {n i pos k mid stop ws s' all} : 0 ≤ pos → 0 ≤ width i → pos + width i ≤ k → mid ≤ stop → s'.writes <+: all →
    put i pos k { s with writes := ws } = .ok (mid, s') →
    Chain put width s n (i + 1) (pos + width i) mid stop s'.writes all → Chain put width s (n + 1) i pos k stop ws all

/-- Item `i` tiles its head and its tail, and changes nothing else. -/
abbrev ItemTiles (f : Int → Int) (dynamic : Bool) (put : Int → Int → Int → Run Int) (width : Int) (s : State)
    (i : Int) :=
  0 ≤ width ∧ ∀ pos k ws, 0 ≤ pos → pos + width ≤ k →
  wp True (put i pos k) (s := { s with writes := ws }) fun stop s' =>
    k ≤ stop ∧ (dynamic = false → stop = k) ∧ ws <+: s'.writes ∧
    { s' with region := s.region, outer := s.outer, writes := [] } = { s with writes := [] } ∧
    weigh f s'.writes =
      weigh f ws + (f (s.region + pos + width) - f (s.region + pos)) + (f (s.region + stop) - f (s.region + k))

theorem row_tiles {dynamic} (n : Nat) (i pos k : Int) (ws : Writes) (start : 0 ≤ pos) (room : pos + span width n i ≤ k)
    (each : ∀ j, i ≤ j → j < i + n → ItemTiles f dynamic put (width j) s j) :
    wp True (row put width n i pos k) (s := { s with writes := ws }) fun stop s' => ∃ new,
      s' = { s with writes := ws ++ new } ∧ k ≤ stop ∧ (dynamic = false → stop = k) ∧
      weigh f new =
        f (s.region + pos + span width n i) - f (s.region + pos) + (f (s.region + stop) - f (s.region + k)) ∧
      Chain put width s n i pos k stop ws (ws ++ new) := by
  induction n generalizing i pos k ws with
  | zero => exact ⟨[], by simp [span, Chain.nil]⟩
  | succ n ih =>
    have later (j : Int) (_ : i + 1 ≤ j) (_ : j < i + 1 + n) := each j (by omega) (by omega)
    have := span_nonneg n (i + 1) fun j low high => (later j low high).1
    have ⟨wide, first⟩ := each i (by omega) (by omega)
    rw [span] at room ⊢
    simp only [row, wp_bind, wp_get, wp_modify]
    refine (first pos k ws start (by omega)).mono ?_
    rintro mid s' run ⟨grows, static, ⟨one, wrote⟩, same, weight⟩
    have restored : { s' with region := s.region, outer := s.outer } = { s with writes := s'.writes } :=
      congrArg ({ · with writes := s'.writes }) same
    rw [restored]
    refine (ih (i + 1) (pos + width i) mid s'.writes (by omega) (by omega) later).mono ?_
    rintro stop _ _ ⟨rest, rfl, grows', static', weight', chain⟩
    refine ⟨one ++ rest, by simp [← wrote], by omega, fun h => by rw [static' h, static h], ?_, ?_⟩
    · simp only [← wrote, weigh_append, Int.add_assoc] at weight weight' ⊢; omega
    · rw [← List.append_assoc, wrote]
      exact .cons start wide (by omega) grows' (List.prefix_append ..) run chain

/-- All the items were encoded by `put`. -/
structure Ran (put : Int → Int → Int → Run Int) (width : Int → Int) (s : State) (len pos k stop : Int) (new : Writes) :
    Prop where
  chain : Chain put width s len.toNat 0 pos k stop s.writes (s.writes ++ new)

abbrev RowTiles (f : Int → Int) (dynamic : Bool) (put : Int → Int → Int → Run Int) (width : Int → Int) (s : State)
    (len total pos k : Int) (Q : Int → State → Prop) : Prop :=
  (0 ≤ pos ∧ pos + total ≤ k) ∧ (∀ i, 0 ≤ i → i < len → ItemTiles f dynamic put (width i) s i) ∧
  ∀ stop new, 0 ≤ total → k ≤ stop → (dynamic = false → stop = k) →
    weigh f new = f (s.region + pos + total) - f (s.region + pos) + (f (s.region + stop) - f (s.region + k)) →
    Ran put width s len pos k stop new → Q stop { s with writes := s.writes ++ new }

theorem RowTiles.run {dynamic total Q} {n : Nat} (count : n = len) (sum : span width n 0 = total)
    (h : RowTiles f dynamic put width s len total pos k Q) : wp True (row put width n 0 pos k) Q s := by
  subst count sum
  have each (j : Int) (low : 0 ≤ j) (high : j < 0 + (n : Int)) := h.2.1 j low (by omega)
  refine (row_tiles n 0 pos k s.writes h.1.1 h.1.2 each).mono ?_
  rintro stop _ _ ⟨new, rfl, grows, static, weight, chain⟩
  exact h.2.2 stop new (span_nonneg n 0 fun j low high => (each j low high).1) grows static weight ⟨chain⟩

/-- What `put` wrote for item `i`, `take` reads back. -/
abbrev ItemReturns (w : Writer) (r : Reader) (put : Int → Int → Int → Run Int) (take : Int → Int → Unit → Run Unit)
    (width : Int) (s t : State) (i : Int) : Prop :=
  ∀ pos k ws items, 0 ≤ pos → 0 ≤ width → pos + width ≤ k → items i = none →
  wp True (put i pos k) (s := { s with writes := ws }) fun stop s' =>
    Agrees r.wire s'.writes → s.region + stop ≤ r.wire.length →
    wp False (take i pos ()) (s := { t with next := s.region + k, items }) fun _ t' =>
      t'.next = s.region + stop ∧ t'.items = (fun j => if j = i then some (w.value.item i) else items j) ∧
      { t' with region := t.region, outer := t.outer, next := t.next, items := t.items } = t

theorem row_returns {n i stop ws all} (chain : Chain put width s n i pos k stop ws all) (agrees : Agrees r.wire all)
    (within : s.region + stop ≤ r.wire.length)
    (each : ∀ j, i ≤ j → j < i + n → width' j = width j ∧ ItemReturns w r put take (width j) s t j)
    (items : Int → Option Val) (fresh : ∀ j, i ≤ j → items j = none) :
    row take width' n i pos () { t with next := s.region + k, items } = .ok ((),
      { t with
        next := s.region + stop
        items := fun j => if i ≤ j ∧ j < i + n then some (w.value.item j) else items j }) := by
  induction chain generalizing items with
  | @nil i => simp only [show ∀ j, ¬(i ≤ j ∧ j < i + (0 : Nat)) by omega, if_false]; rfl
  | @cons n i pos k mid stop ws s' all start wide room grows wrote run _ ih =>
    have ⟨alike, first⟩ := each i (by omega) (by omega)
    obtain ⟨_, t', read, next, got, same⟩ := ((first pos k ws items start wide room (fresh i (by omega))).of_run run
      (fun x mem => agrees x (wrote.subset mem)) (by omega)).ok
    have restored : { t' with region := t.region, outer := t.outer } = { t with next := t'.next, items := t'.items } :=
      congrArg ({ · with next := t'.next, items := t'.items }) same
    show (take i pos () _ >>= _) = _
    rw [read]
    show row take width' n (i + 1) (pos + width' i) () { t' with region := t.region, outer := t.outer } = _
    rw [restored, next, got, alike, ih agrees within (fun j _ _ => each j (by omega) (by omega))]
    · congr 3; funext j; grind
    · intro j _; rw [if_neg (by omega), fresh j (by omega)]

abbrev RowReturns (w : Writer) (r : Reader) (put : Int → Int → Int → Run Int) (take : Int → Int → Unit → Run Unit)
    (width width' : Int → Int) (s t : State) (len n a pos k stop : Int) (new : Writes)
    (Q : Unit → State → Prop) : Prop :=
  (Agrees r.wire (s.writes ++ new) ∧ ∀ j, t.items j = none) ∧
  (n = len ∧ pos = a ∧ t.next = s.region + k ∧ s.region + stop ≤ r.wire.length) ∧
  (∀ i, 0 ≤ i → i < len → width' i = width i ∧ ItemReturns w r put take (width i) s t i) ∧
  Q () { t with next := s.region + stop, items := fun j => if 0 ≤ j ∧ j < len then some (w.value.item j) else none }

theorem RowReturns.run {a stop new Q} (c : setting) (ran : Ran put width s len a k stop new)
    (h : RowReturns w r put take width width' s t len n a pos k stop new Q) :
    wp E (row take width' n.toNat 0 pos ()) Q t := by
  obtain ⟨⟨agrees, fresh⟩, ⟨rfl, rfl, next, within⟩, each, go⟩ := h
  have count : 0 + (n.toNat : Int) = n := by have := c.len_eq; omega
  have run := row_returns ran.chain agrees within (fun j low high => each j low (by omega)) t.items fun j _ => fresh j
  rw [← next] at run
  simp only [count, fresh] at run
  unfold wp
  rw [run]
  exact go

/-- Runs an action, and undoes its change of region. -/
def confined {α : Type} (m : Run α) : Run α := do
  let before ← get
  let x ← m
  modify fun s => { s with region := before.region, outer := before.outer }
  return x

theorem confined.spec {α} {m : Run α} {Q}
    (h : wp E m (fun x s' => Q x { s' with region := s.region, outer := s.outer }) s) : wp E (confined m) Q s := by
  simpa [confined] using h

theorem Writer.Children.spec {Q} (c : Setting f w r shape ls frame bits 1 branch)
    (h : wp True (confined (w.Child 0 pos k)) Q s) : wp True (w.Children pos k) Q s := by
  have : w.value.items.length = 1 := by have := c.len_eq; omega
  simpa [Children, this, row, confined] using h

theorem Writer.Children.spec2 {Q} (c : Setting f w r .pair ls frame bits 2 branch)
    (h : wp True (do confined (w.Child 1 (pos + (nth ls 0).Head) (← confined (w.Child 0 pos k)))) Q s) :
    wp True (w.Children pos k) Q s := by
  have : w.value.items.length = 2 := by have := c.len_eq; omega
  simpa [Children, this, row, confined, c.branch_eq, c.widths] using h

theorem Writer.Children.spec3 {Q} (c : setting) (h : RowTiles f frame.Dynamic w.Child
      (fun i => (nth ls (shape.partOf branch i)).Head) s len (heads shape ls len branch) pos k Q) :
    wp True (w.Children pos k) Q s := by
  rw [Children, c.branch_eq, c.widths]; exact h.run c.len_eq c.spans

theorem Writer.Each.spec {Q stride item} (c : setting)
    (h : RowTiles f frame.Dynamic (item w) (fun _ => stride) s len (len * stride) pos k Q) :
    wp True (w.Each pos stride k item) Q s := h.run c.len_eq (by rw [span_const, c.len_eq])

theorem Reader.Children.spec {Q a stop new} (c : setting) (ran : Ran put width s len a k stop new)
    (h : t.branch = branch ∧ RowReturns w r put (fun i pos _ => r.Child i pos) width
      (fun i => (nth ls (shape.partOf branch i)).Head) s t len n a pos k stop new Q) : wp E (r.Children n pos) Q t := by
  simp only [Children, wp_bind, wp_get, h.1, c.node, c.widths]; exact h.2.run c ran

theorem Reader.Children.spec2 {Q} (_ : Setting f w r shape ls frame bits 1 branch)
    (h : n = 1 ∧ wp E (confined (r.Child 0 pos)) Q t) : wp E (r.Children n pos) Q t := by
  simpa [Children, h.1, row, confined] using h.2

theorem Reader.Children.spec3 {Q} (c : Setting f w r .pair ls frame bits 2 branch)
    (h : (n = 2 ∧ t.branch = branch) ∧
      wp E (do confined (r.Child 0 pos); confined (r.Child 1 (pos + (nth ls 0).Head))) Q t) :
    wp E (r.Children n pos) Q t := by
  simpa [Children, h.1, row, confined, c.node, c.widths] using h.2

theorem Reader.Children.spec4 {Q} (h : n ≤ 0 ∧ Q () t) : wp E (r.Children n pos) Q t := by
  simpa [Children, Int.toNat_eq_zero.2 h.1, row] using h.2

theorem Reader.Each.spec {Q a stop new stride item} (c : setting) (ran : Ran put width s len a k stop new)
    (h : RowReturns w r put (fun i pos _ => item r i pos) width (fun _ => stride) s t len n a pos k stop new Q) :
    wp E (r.Each n pos stride item) Q t := h.run c ran

theorem Reader.Each.spec2 {Q stride item} (h : n ≤ 0 ∧ Q () t) : wp E (r.Each n pos stride item) Q t := by
  simpa [Each, Int.toNat_eq_zero.2 h.1, row] using h.2

end Abi
