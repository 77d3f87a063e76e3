import Abi.Stock
import Abi.Tactic
/-!
# The stock rules' loops over any number of parts

These are the only lemmas about particular rules. Without them, `step` unrolls a loop or looks for a `Fold`.
-/
namespace Abi
variable {E : Prop} {s : State} {ls : List Layout} {size : Int} {Q : Frame → State → Prop}

theorem Stock.layPair.spec (_ : Many ls) (h : Q ⟨⟨anyDynamic ls, totalHead ls, false⟩, totalHead ls⟩ s) :
    wp E (Stock.layPair ls size) Q s := by
  simp only [Stock.layPair, wp_bind]
  refine forIn_invariant (fun rest (f : Frame) =>
    (f.Dynamic || anyDynamic rest) = anyDynamic ls ∧ f.Head + totalHead rest = totalHead ls ∧ f.Spread = false)
    (by simp) ?_ ?_
  · intro p rest f invariant
    simpa [After, anyDynamic, totalHead, Bool.or_assoc, Int.add_assoc] using invariant
  · rintro ⟨⟨dynamic, head, spread⟩, _⟩ ⟨any, total, rfl⟩
    rw [← any, ← total] at h
    simpa [anyDynamic, totalHead] using h

theorem Stock.layFlatChoice.spec (many : Many ls) (h : wp E (Stock.Boxed (anyDynamic ls) (1 + widest ls)) Q s) :
    wp E (Stock.layFlatChoice ls size) Q s := by
  have := many.bounds.2.1
  simp only [Stock.layFlatChoice, wp_bind]
  refine forIn_invariant (fun rest (x : Bool × Int) =>
    (x.1 || anyDynamic rest) = anyDynamic ls ∧ max x.2 (widest rest) = widest ls ∧ 0 ≤ x.2) (by simp; omega) ?_ ?_
  · rintro p rest ⟨dynamic, wide⟩ ⟨any, most, _⟩
    rw [← any, ← most]
    simp [After, anyDynamic, widest, Bool.or_assoc] at *; omega
  · rintro ⟨dynamic, wide⟩ ⟨any, most, low⟩
    rw [← any, ← most] at h
    simpa [anyDynamic, widest, Int.max_eq_left low] using h

/-- A static enum has room for a tag and any payload. How much more does not matter. -/
theorem Stock.layNestedChoice.spec (many : Many ls) (h : 2 ≤ ls.length ∧
      (Taken (anyDynamic ls = true) → wp E (Stock.Boxed true (1 + widest ls)) Q s) ∧
      (Taken (anyDynamic ls = false) → ∀ width, 1 ≤ width → (∀ i, (nth ls i).Head < width) →
        wp E (Stock.Boxed false width) Q s)) :
    wp E (Stock.layNestedChoice ls size) Q s := by
  obtain ⟨two, dynamic, static⟩ := h
  simp only [Stock.layNestedChoice, wp_bind]
  refine Stock.layFlatChoice.spec many ?_
  cases any : anyDynamic ls
  case true => simpa [Stock.Boxed] using dynamic ⟨any⟩
  have sound i := (many.bounds.2.2 i).1.1
  have outside (i : Int) (_ : i < 0 ∨ ls.length ≤ i) : (nth ls i).Head = 0 := by
    unfold nth; split
    · rw [List.getD_eq_getElem?_getD, List.getElem?_eq_none (by omega)]; rfl
    · rfl
  simp only [Stock.Boxed, index, wp_bind, wp_ite, wp_pure, wp_need, Bool.false_eq_true, false_implies, true_and,
    not_false_eq_true, forall_const]
  refine ⟨by omega, forIn_invariant (fun rest (width : Int) => ∃ k : Int, rest = downTo (k - 1) 0 ∧
    0 ≤ k ∧ k < ls.length ∧ (nth ls k).Head ≤ width ∧ (k < ls.length - 1 → ∀ i, k ≤ i → (nth ls i).Head < width))
    ?_ ?_ ?_⟩
  · exact ⟨ls.length - 1, rfl, by omega, by omega, by omega, by omega⟩
  · rintro i rest width ⟨k, left, _, _, _, wider⟩
    have : 0 ≤ k - 1 := Int.not_lt.1 fun none => by simp [downTo_nil none] at left
    obtain ⟨rfl, rfl⟩ := List.cons.inj (downTo_cons this ▸ left)
    simp only [wp_bind, wp_need, wp_pure, After, true_and]
    refine ⟨by omega, k - 1, rfl, this, by omega, by omega, fun _ j _ => ?_⟩
    have := sound k; have := outside j
    by_cases j = k - 1; (subst j; omega)
    by_cases j = k; (subst j; omega)
    by_cases last : k < ls.length - 1
    · have := wider last j; omega
    · omega
  · rintro width ⟨k, left, _, _, _, wider⟩
    obtain rfl : k = 0 := Int.le_antisymm (Int.not_lt.1 fun _ => by rw [downTo_cons (by omega)] at left; cases left) ‹_›
    have wider := wider (by omega)
    have := wider 0; have := sound 0
    simpa [Stock.Boxed] using static ⟨any⟩ width (by omega) fun i => by have := wider i; have := outside i; omega

end Abi
