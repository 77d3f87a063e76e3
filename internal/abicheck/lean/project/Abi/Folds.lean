import Abi.Calls
/-!
# A loop over any number of parts

A layout rule's loop usually sums its parts up. Each of its variables stays as it is, adds the heads, keeps the widest,
or notes a dynamic part. The tactic tries each such `Fold` of the variables, until one turn of the loop agrees with it.
-/
namespace Abi
variable {α β : Type} {E : Prop} {s : State}

/-- What one part does to a variable, and what all of them do. -/
structure Fold (α : Type) where
  turn : Layout → α → α
  all : List Layout → α → α
  nil : ∀ a, all [] a = a
  cons : ∀ l ls a, 0 ≤ l.Head → all (l :: ls) a = all ls (turn l a)

namespace Fold
@[simp] def keep (α : Type) : Fold α := ⟨fun _ a => a, fun _ a => a, by simp, by simp⟩
@[simp] def sum : Fold Int :=
  ⟨fun l a => a + l.Head, fun ls a => a + totalHead ls, by simp [totalHead], by simp [totalHead, Int.add_assoc]⟩
@[simp] def any : Fold Bool :=
  ⟨fun l a => a || l.Dynamic, fun ls a => a || anyDynamic ls, by simp [anyDynamic], by simp [anyDynamic, Bool.or_assoc]⟩
@[simp] def most (extra : Nat) : Fold Int where
  turn l a := max a (extra + l.Head)
  all ls a := if a < extra ∧ ls.length = 0 then a else max a (extra + widest ls)
  nil a := by simp [widest]; omega
  cons l ls a _ := by simp [widest]; omega

@[simp] def pair (x : Fold α) (y : Fold β) : Fold (α × β) where
  turn l a := (x.turn l a.1, y.turn l a.2)
  all ls a := (x.all ls a.1, y.all ls a.2)
  nil a := by simp [x.nil, y.nil]
  cons l ls a h := by simp [x.cons, y.cons, h]
@[simp] def layout (x : Fold Bool) (y : Fold Int) : Fold Layout where
  turn l a := ⟨x.turn l a.Dynamic, y.turn l a.Head, a.Spread⟩
  all ls a := ⟨x.all ls a.Dynamic, y.all ls a.Head, a.Spread⟩
  nil a := by simp [x.nil, y.nil]
  cons l ls a h := by simp [x.cons, y.cons, h]
@[simp] def frame (x : Fold Layout) (y : Fold Int) : Fold Frame where
  turn l a := ⟨x.turn l a.toLayout, y.turn l a.Inner⟩
  all ls a := ⟨x.all ls a.toLayout, y.all ls a.Inner⟩
  nil a := by simp [x.nil, y.nil]
  cons l ls a h := by simp [x.cons, y.cons, h]

theorem run (fold : Fold α) {ls : List Layout} {init body Q} (many : Many ls)
    (turns : ∀ l a, Sound l → wp E (body l a) (After (fun _ _ => False) fun b t => t = s ∧ b = fold.turn l a) s)
    (after : Q (fold.all ls init) s) : wp E (forIn ls init body) Q s := by
  refine forIn_invariant (fun rest a => (∀ l ∈ rest, Sound l) ∧ fold.all rest a = fold.all ls init)
    ⟨many.sound, rfl⟩ ?_ fun a h => by rwa [← h.2, fold.nil] at after
  rintro l rest a ⟨sound, same⟩
  have ⟨here, later⟩ := List.forall_mem_cons.1 sound
  refine (turns l a here).mono fun result _ _ go => ?_
  cases result with
  | done => exact go.elim
  | yield => exact ⟨go.1, later, by rw [go.2, ← fold.cons _ _ _ here.1, same]⟩
end Fold

end Abi
