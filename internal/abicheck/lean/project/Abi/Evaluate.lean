import Abi.Spec
/-!
# The side conditions of one case

For a given type and value, the kernel decides the side conditions by running these tests.
-/
namespace Abi
variable {grammar : List Form} {t : Ty} {v : Val}

def everywhere (test : Form → Top → Nat → Val → Bool) : (depth : Nat) → Ty → Val → Bool
  | 0, _, _ => false
  | depth + 1, .mk form top parts, v => test form top parts.length v && (List.range v.items.length).all fun i =>
    parts[(form.shape.partOf v.branch i).toNat]?.all (everywhere test depth · (v.item i))

theorem Everywhere.of_test {test} (depth) (h : everywhere test depth t v) : Everywhere test t v := by
  induction depth generalizing t v with
  | zero => cases h
  | succ depth ih =>
    cases t
    simp only [everywhere, Bool.and_eq_true, List.all_eq_true, List.mem_range, Option.all_eq_true] at h
    exact .mk h.1 fun i high part there => ih (h.2 i high part there)

/-- Deeper than any case that is tested. -/
def depth := 16

abbrev IsSmallCase (t : Ty) (v : Val) : Prop :=
  everywhere isValue depth t v ∧ everywhere hasShortArray depth t v ∧ (tryEncode t v).isOk ∧
    (encode t v).length < 2 ^ 256

theorem IsSmallCase.nearlyFits (h : IsSmallCase t v) (type : IsType grammar t) : NearlyFits grammar t v :=
  ⟨type, .of_test _ h.1, .of_test _ h.2.1, fun _ unfit => by have := h.2.2.1; rw [unfit] at this; cases this⟩

theorem fits_case (form top parts v) (type : IsType grammar (.mk form top parts))
    (h : IsSmallCase (.mk form top parts) v ∧ everywhere hasDistinctTags depth (.mk form top parts) v) :
    ∃ top parts v, Fits grammar (.mk form top parts) v ∧ (encode (.mk form top parts) v).length < 2 ^ 256 :=
  ⟨top, parts, v, ⟨h.1.nearlyFits type, .of_test _ h.2⟩, h.1.2.2.2⟩

theorem clash_case (t v) (type : IsType grammar t)
    (h : IsSmallCase t v ∧ (decode (fun _ => true) t (encode t v)).toOption.map (·.branch) ≠ some v.branch) :
    DistinctTagsNeeded grammar :=
  ⟨t, v, h.1.nearlyFits type, h.1.2.2.2, fun same => h.2 (by rw [same]; rfl)⟩

theorem each_nil {α} {P : α → Prop} : ∀ x ∈ ([] : List α), P x := fun _ h => nomatch h
theorem each_cons {α} {P : α → Prop} {a l} (first : P a) (rest : ∀ x ∈ l, P x) : ∀ x ∈ a :: l, P x :=
  List.forall_mem_cons.2 ⟨first, rest⟩

/-- Proves `IsType` of a type that is written out. -/
macro "is_type" : tactic => `(tactic| repeat' first
  | exact each_nil
  | refine each_cons ?_ ?_
  | refine IsType.mk (by repeat constructor) (by decide +kernel) (by decide +kernel) ?_)

end Abi
