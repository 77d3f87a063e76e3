import Lean
import Abi.Folds
import Abi.Rows
/-!
# One tactic for every step

`step` runs a rule on symbols, by the lemmas of `Calls` and `Rows`, and closes each condition as it meets it. It stops
at the first that it cannot close, and leaves that goal first, named after the call. Close it by hand, and go on with
`all_goals step`. To give a function of your own a lemma, as a loop needs, name it `f.spec`, as `Loops` does.
-/
namespace Abi

attribute [simp] Sound CanHide

theorem bitLen_lt {x n} : bitLen x < n ↔ 0 ≤ n - 1 ∧ x.toNat < 2 ^ (n - 1).toNat := by rw [← bitLen_le]; omega
theorem lt_bitLen {x n} : n < bitLen x ↔ ¬(0 ≤ n ∧ x.toNat < 2 ^ n.toNat) := by rw [← bitLen_le]; omega
theorem le_bitLen {x n} : n ≤ bitLen x ↔ ¬(0 ≤ n - 1 ∧ x.toNat < 2 ^ (n - 1).toNat) := by rw [← bitLen_le]; omega

/-- The power comes first, since the kernel would unfold `x * 2 ^ 64` that many times. -/
theorem toNat_shifted (x : Word) (n : Nat) : (x <<< n).toNat = 2 ^ n * x.toNat % 2 ^ 256 := by
  rw [BitVec.toNat_shiftLeft, Nat.shiftLeft_eq, Nat.mul_comm]

theorem and_low (x mask : Nat) (ones : 2 ^ (mask + 1).log2 = mask + 1) : x &&& mask = x % (mask + 1) := by
  rw [← ones, ← Nat.and_two_pow_sub_one_eq_mod, ones]; rfl

theorem OneOf.none {bits} {P : Prop} (h : OneOf bits []) : P := nomatch h.mem
theorem OneOf.next {bits first rest} {P : Prop} (h : OneOf bits (first :: rest)) (here : bits = first → P)
    (later : OneOf bits rest → P) : P := (List.mem_cons.1 h.mem).elim here (later ⟨·⟩)

/-- Turns words into numbers, and tries each width of the atom. -/
macro "each_width" : tactic => `(tactic| (
  have widths := ‹OneOf _ _›
  try simp only [bitLen_le, bitLen_lt, lt_bitLen, le_bitLen, numberAt, BitVec.toNat_eq, BitVec.lt_def, BitVec.le_def,
    toNat_shifted, BitVec.toNat_ushiftRight, BitVec.toNat_not, BitVec.toNat_neg, BitVec.toNat_add,
    BitVec.toNat_sub, BitVec.toNat_ofNat, BitVec.toNat_ofInt, BitVec.toNat_and, Nat.shiftRight_eq_div_pow] at *
  repeat
    refine OneOf.next widths (fun width => ?_) (fun rest => ?_) <;> clear widths
    · subst width
      (try simp [Int.min_def] at *) <;> (try simp (disch := decide +kernel) only [and_low] at *) <;>
        first | omega | grind
    have widths := rest; clear rest
  exact OneOf.none widths))

open Lean Meta Elab Tactic

/-- A goal, with the call that it comes from and the turns of loops on the way to it. -/
structure Task where
  goal : MVarId
  call : Name := `Layout
  turns : Nat := 0

def maxTurns := 12
def maxFolds := 128

/-- Hypotheses that only the lemmas use. -/
def isRecord (type : Expr) : Bool := [``Setting, ``Placed, ``Ran, ``Many, ``HasBlob].any type.isAppOf

/-- Simplifies under the conditions of the path. -/
def simplify (e : Expr) : MetaM Simp.Result := do
  let mut theorems ← getSimpTheorems
  for h in ← getLCtx do
    if h.userName.eraseMacroScopes == `path then theorems ← theorems.add (.fvar h.fvarId) #[] h.toExpr
  let context ← Simp.mkContext {} #[theorems] (← getSimpCongrTheorems)
  return (← simp e context #[← Simp.getSimprocs]).1

/-- Adds each conjunct of a fact. It closes the goal if one is false. -/
partial def note (name : Name) (type proof : Expr) (goal : MVarId) : MetaM (Option MVarId) := goal.withContext do
  if type.isTrue then return goal
  if type.isFalse then
    goal.assign (← mkFalseElim (← goal.getType) proof)
    return none
  if let some (p, q) := type.and? then
    let some goal ← note name p (mkApp3 (mkConst ``And.left) p q proof) goal | return none
    return ← note name q (mkApp3 (mkConst ``And.right) p q proof) goal
  return (← goal.note (← mkFreshUserName name) proof type).2

def succeeds (goal : MVarId) (tactic : TSyntax `tactic) : TacticM Bool := do
  let before ← saveState
  let closed ← tryCatchRuntimeEx (return (← withoutRecover (evalTacticAt tactic goal)).isEmpty) fun _ => pure false
  unless closed do before.restore
  return closed

def introduce (goal : MVarId) : TacticM (Option MVarId) := do
  let (h, goal) ← goal.intro1
  goal.withContext do
    let given ← whnfR (← h.getType)
    if !(← isProp given) || isRecord given then return goal
    let isPath := given.isAppOf ``Taken
    let (type, proof) := if isPath then (given.appArg!, mkProj ``Taken 0 (.fvar h)) else (given, .fvar h)
    let simple ← simplify type
    let some goal ← note (if isPath then `path else `fact) simple.expr (← simple.mkEqMP proof) goal | return none
    let goal ← goal.tryClear h
    let isNew := isPath && !simple.expr.isTrue
    if ← pure isNew <&&> succeeds goal (← `(tactic| (exfalso; omega))) then return none
    return goal

/-- Closes a goal that has no more of the rule in it. -/
def close (goal : MVarId) : TacticM Bool := goal.withContext do
  let target ← instantiateMVars (← goal.getType)
  let simple ← simplify target
  if simple.expr.isTrue then
    goal.assign (← mkOfEqTrue (← simple.getProof))
    return true
  let before ← saveState
  let mut rest ← applySimpResultToTarget goal target simple
  for h in ← getLCtx do
    if isRecord (← whnfR h.type) then rest ← rest.tryClear h.fvarId
  if ← succeeds rest (← `(tactic| first | with_reducible assumption | omega | each_width | grind (splits := 30))) then
    return true
  before.restore
  return false

/-- Applies a lemma whose hypotheses, but the last, are at hand. -/
def useLemma (goal : MVarId) (name : Name) : MetaM (Option MVarId) := commitWhenSome? do
  let proof ← mkConstWithFreshMVarLevels name
  let (arguments, binders, conclusion) ← forallMetaTelescope (← inferType proof)
  unless ← withTransparency .instances (isDefEq conclusion (← goal.getType)) do return none
  for argument in arguments.pop, binder in binders do
    unless binder.isExplicit && !(← argument.mvarId!.isAssigned) do continue
    let wanted ← instantiateMVars (← inferType argument)
    let some h ← (← getLCtx).findDeclRevM? fun h => do
      let isAlike := (← instantiateMVars h.type).getAppFn == wanted.getAppFn
      return if ← pure isAlike <&&> isDefEq wanted h.type then some h.toExpr else none
      | return none
    argument.mvarId!.assign h
  let next ← mkFreshExprSyntheticOpaqueMVar (← instantiateMVars (← inferType arguments.back!))
  goal.assign (mkAppN proof (arguments.pop.push next))
  return next.mvarId!

def isMethod (function : Name) : Bool := function.getPrefix == ``Writer || function.getPrefix == ``Reader

/-- Notes that the goal is now at a loop, or at a call of one of Go's methods, if it is. -/
def Task.locate (task : Task) : MetaM Task := task.goal.withContext do
  let_expr wp _ _ action _ _ := ← whnfR (← instantiateMVars (← task.goal.getType)) | return task
  let .const function _ := (← whnfCore action).getAppFn | return task
  if function == ``forIn then return { task with call := `forIn, turns := task.turns + 1 }
  let isOfGo := isMethod function && function.getString!.front.isUpper
  return if isOfGo then { task with call := function.replacePrefix `Abi .anonymous } else task

/-- Takes one step through the action in a goal of `wp`. It gives nothing if it is stuck. -/
def advance (task : Task) (target : Expr) : MetaM (Option Task) := do
  let #[α, unfit, action, post, state] := target.getAppArgs | return none
  let action ← whnfCore action
  let (state, _) ← dsimp state (← Simp.mkContext)
  let rebuild (action : Expr) := mkAppN target.getAppFn #[α, unfit, action, post, state]
  let goal ← task.goal.replaceTargetDefEq (rebuild action)
  let .const function _ := action.getAppFn | return none
  let isOurs := (`Abi).isPrefixOf function
  let stem := if isOurs then function else function.updatePrefix `Abi
  if task.turns > maxTurns then return none
  let mut lemmas := 0
  repeat
    let name := stem.str (if lemmas == 0 then "spec" else s!"spec{lemmas + 1}")
    unless (← getEnv).contains name do break
    if let some goal ← useLemma goal name then return some { task with goal }
    lemmas := lemmas + 1
  if !isOurs || isMethod function && lemmas > 0 then return none
  let some body ← unfoldDefinition? action | return none
  return some { task with goal := ← goal.replaceTargetDefEq (rebuild body) }

syntax "step" : tactic

/-- Each `Fold` of a loop's variables. -/
partial def foldsOf (type : Expr) : MetaM (List Expr) := do
  let both (join : Name) (α β : Expr) := do
    let seconds ← foldsOf β
    (← foldsOf α).flatMapM fun x => (seconds.take maxFolds).mapM fun y => mkAppM join #[x, y]
  let keep := mkApp (mkConst ``Fold.keep) type
  let most (extra : Nat) := mkApp (mkConst ``Fold.most) (mkNatLit extra)
  match_expr ← whnfR type with
  | Int => return [mkConst ``Fold.sum, most 0, most 1, keep]
  | Bool => return [mkConst ``Fold.any, keep]
  | Prod α β => both ``Fold.pair α β
  | Abi.Layout => both ``Fold.layout (mkConst ``Bool) (mkConst ``Int)
  | Abi.Frame => both ``Fold.frame (mkConst ``Abi.Layout) (mkConst ``Int)
  | _ => return [keep]

/-- Passes over a loop on any number of parts, if it is a `Fold`. -/
def useFold (goal : MVarId) (target : Expr) : TacticM (Option MVarId) := do
  let action ← whnfCore target.getAppArgs[2]!
  unless action.isAppOf ``forIn do return none
  for fold in (← foldsOf target.getAppArgs[0]!).take maxFolds do
    let before ← saveState
    let tactic ← `(tactic| refine Fold.run $(← Term.exprToSyntax fold) ‹Many _› ?_ ?_)
    let some [turn, after] ← observing? (withoutRecover (evalTacticAt tactic goal)) | return none
    if ← succeeds turn (← `(tactic| step)) then return after
    before.restore
  return none

/-- Gives the tasks that one leads to, or nothing if it fails. -/
def perform (task : Task) : TacticM (Option (List Task)) := task.goal.withContext do
  let target ← whnfR (← instantiateMVars (← task.goal.getType))
  if target.isForall then
    return some ((← introduce (← task.goal.replaceTargetDefEq target)).toList.map ({ task with goal := · }))
  if let some (p, q) := target.and? then
    let (left, right) := (← mkFreshExprSyntheticOpaqueMVar p, ← mkFreshExprSyntheticOpaqueMVar q)
    task.goal.assign (mkApp4 (mkConst ``And.intro) p q left right)
    return some [{ task with goal := left.mvarId! }, { task with goal := right.mvarId! }]
  let before ← saveState
  if target.isAppOf ``wp then
    if let some next ← advance task target then return some [next]
    before.restore
    if let some goal ← useFold task.goal target then return some [{ task with goal }]
    before.restore
    -- A path on which the rule is stuck may be one that it never takes.
    if ← close (← task.goal.exfalso) then return some []
  else if ← close task.goal then return some []
  before.restore
  return none

elab_rules : tactic | `(tactic| step) => do
  let mut tasks := [{ goal := ← getMainGoal : Task }]
  let others := (← getGoals).tail
  while true do
    let task :: rest := tasks | break
    let task ← task.locate
    let some next ← perform task | task.goal.setTag task.call; break
    tasks := next ++ rest
  setGoals (tasks.map (·.goal) ++ others)

end Abi
