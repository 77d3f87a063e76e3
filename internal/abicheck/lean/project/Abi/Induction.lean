import Abi.Logic
/-!
# From the steps to every type

If each form of a grammar meets `Step`, the claims of `Spec` hold for that grammar.
-/
namespace Abi
variable {grammar : List Form} {f : Int → Int} {policy : Policy} {wire : Wire} {t : Ty} {v : Val}

abbrev Steps (grammar : List Form) : Prop := ∀ form ∈ grammar, Step form.rule form.shape

theorem Steps.nil : Steps [] := fun _ h => nomatch h
theorem Steps.cons {form : Form} (first : Step form.rule form.shape) (rest : Steps grammar) : Steps (form :: grammar) :=
  List.forall_mem_cons.2 ⟨first, rest⟩

theorem codecs_eq (ts : List Ty) : codecs ts = ts.map Ty.codec := by induction ts <;> simp [codecs, *]

/-- `Step` has a case for each shape, so that its tactic meets numbers. This is what they have in common. -/
theorem Step.general {rule shape top ls} (step : Step rule shape) (many : Many ls)
    (admits : shape.admits top ls.length) :
    Lays rule ls top.size fun frame => ∀ len branch : Nat, branch < (if shape.isChoice then ls.length else 1) →
      (shape.arity top ls.length).all (· = len) → (shape = .array → len < 2 ^ 256) →
      (shape = .enum → branch < 2 ^ 256) → Returns rule shape ls frame len branch := by
  have step := step top.size (by omega)
  have weaken {P P' : Frame → Prop} (h : Lays rule ls top.size P) (imp : ∀ frame, P frame → P' frame) :
      Lays rule ls top.size P' := wp.mono h fun _ _ _ h => ⟨h.1, h.2.1, imp _ h.2.2⟩
  have sound := many.sound
  cases shape <;> simp at admits
  case unit | bytes | unsigned | signed | member =>
    obtain rfl : ls = [] := by simp [admits]
    refine weaken step fun _ h len branch a b _ _ => ?_
    simp at a b; subst a b; exact h
  case tup | struct =>
    match ls, admits with
    | [p], _ =>
      refine weaken (step p (sound p (by simp))) fun _ h len branch a b _ _ => ?_
      simp at a b; subst a b; exact h
  case pair =>
    match ls, admits with
    | [p, q], _ =>
      refine weaken (step p q (sound p (by simp)) (sound q (by simp))) fun _ h len branch a b _ _ => ?_
      simp at a b; subst a b; exact h
  case sum =>
    match ls, admits with
    | [p, q], _ =>
      refine weaken (step p q (sound p (by simp)) (sound q (by simp))) fun _ h len branch a b _ _ => ?_
      simp at a b; subst b; exact h branch (by omega) (by omega)
  case array =>
    match ls, admits with
    | [p], _ =>
      have sound := sound p (by simp)
      refine weaken (step p sound) fun _ h len branch a _ short _ => ?_
      simp at a short; subst a; exact h len (by omega) (by omega) (Int.mul_nonneg (by omega) sound.1)
  case fixedArray =>
    match ls, admits with
    | [p], _ =>
      have sound := sound p (by simp)
      refine weaken (step p sound (Int.mul_nonneg (by omega) sound.1)) fun _ h len branch a b _ _ => ?_
      simp at a b; subst a b; exact h
  case enum =>
    refine weaken (step ls many many.bounds admits) fun _ h len branch a b _ short => ?_
    simp at a b short; subst b; exact h branch (by omega) (by omega) (by omega)
  case tuple | arguments =>
    refine weaken (step ls many many.bounds) fun _ h len branch a b _ _ => ?_
    simp at a b; subst a b; exact h

def layoutsOf (parts : List Ty) : List Layout := (parts.map Ty.codec).map (·.frame.toLayout)

theorem codec_eq {form : Form} {top parts frame s}
    (run : form.rule.Layout (layoutsOf parts) top.size {} = .ok (frame, s)) :
    (Ty.mk form top parts).codec =
      Node.codec ⟨form.shape, top, form.tags top, frame, parts.map Ty.codec⟩ form.rule := by
  rw [Ty.codec, codecs_eq, assemble, ← layoutsOf, run]

theorem IsType.sound (steps : Steps grammar) (type : IsType grammar t) : Sound t.codec.frame.toLayout := by
  induction type with
  | @mk form top parts mem admits _ _ ih =>
    have many : Many (layoutsOf parts) := ⟨by simpa only [layoutsOf, List.forall_mem_map] using ih⟩
    obtain ⟨frame, _, run, sound, _⟩ :=
      wp.ok ((steps form mem).general (top := top) many (by simpa only [layoutsOf, List.length_map]))
    rw [codec_eq run]; exact sound

/-- Distinct numbers below `n` are at most `n`, so the number of a constructor fits in a word. -/
theorem length_le_of_nodup (n : Nat) (l : List Nat) (distinct : l.Nodup) (below : ∀ x ∈ l, x < n) : l.length ≤ n := by
  induction n generalizing l with
  | zero => cases l with | nil => simp | cons x _ => have := below x (by simp); omega
  | succ n ih =>
    have := ih (l.erase n) (distinct.erase n) fun x mem => by
      have ⟨_, mem⟩ := distinct.mem_erase_iff.1 mem
      have := below x mem; omega
    rw [List.length_erase] at this
    split at this <;> omega

theorem tags_few {tags : List Word} (distinct : tags.Nodup) : tags.length ≤ 2 ^ 256 := by
  have := length_le_of_nodup (2 ^ 256) (tags.map (·.toNat))
    (distinct.map _ fun _ _ differ same => differ (BitVec.eq_of_toNat_eq same))
    (List.forall_mem_map.2 fun x _ => x.isLt)
  rwa [List.length_map] at this

theorem State.value_eq {s : State} (word : s.cells.getD 0 0 = v.word) (bytes : s.bytes = v.bytes)
    (branch : s.branch = v.branch) (count : s.count = v.items.length)
    (items : ∀ j : Int, 0 ≤ j → j < v.items.length → s.items j = some (v.item j)) : s.value = v := by
  rw [State.value, word, bytes, branch, count, map_upTo]
  · cases v; rfl
  · intro i high
    simp [items i (by omega) (by omega), Val.item, high]

def Ty.shape : Ty → Shape | .mk form _ _ => form.shape

/-- What is shown of an argument list besides `Good`. -/
def Hides (wire : Wire) (t : Ty) (v : Val) : Prop :=
  t.shape = .arguments → ∀ stop ws, t.codec.encode v 0 0 t.codec.frame.Head = .ok (stop, ws) → Agrees wire ws →
    stop ≤ wire.length → wire.length < 2 ^ 256 → CanHide t.codec.frame wire 0 0 t.codec.frame.Head stop

theorem good (steps : Steps grammar) (type : IsType grammar t) (value : Everywhere isValue t v)
    (short : Everywhere hasShortArray t v) (distinct : Everywhere hasDistinctTags t v) :
    Good f policy wire t.codec v ∧ Hides wire t v := by
  induction type generalizing v with
  | @mk form top parts mem admits hashes types ih =>
    have count : (layoutsOf parts).length = parts.length := by simp [layoutsOf]
    have many : Many (layoutsOf parts) :=
      ⟨by simpa only [layoutsOf, List.forall_mem_map] using fun p mem => (types p mem).sound steps⟩
    obtain ⟨frame, _, run, _, _, returns⟩ := wp.ok ((steps form mem).general (top := top) many (count ▸ admits))
    obtain ⟨value, values⟩ := value
    obtain ⟨short, shorts⟩ := short
    obtain ⟨distinct, distincts⟩ := distinct
    simp only [isValue, hasShortArray, hasDistinctTags, decide_eq_true_eq] at value short distinct
    obtain ⟨holds, branch, arity⟩ := value
    have tags : (form.tags top).length = if form.shape.hasTags then parts.length else 0 := by
      rwa [Form.tags, List.length_map]
    have few := tags_few distinct
    rw [count] at returns
    let node : Node := ⟨form.shape, top, form.tags top, frame, parts.map Ty.codec⟩
    have setting : Setting f ⟨node, v⟩ ⟨node, policy, wire⟩ form.shape (layoutsOf parts) frame top.bits
        v.items.length v.branch := by
      refine ⟨rfl, rfl, rfl, rfl, rfl, rfl, rfl, fun isFixed => ?_, count ▸ tags, distinct, fun i low high => ?_⟩
      · rw [count]; revert arity isFixed; cases form.shape <;> simp [node] <;> omega
      · obtain ⟨i, rfl⟩ := Int.eq_ofNat_of_zero_le low
        have high : i < v.items.length := by omega
        have inside : (form.shape.partOf v.branch i).toNat < parts.length := by
          revert admits branch arity; cases form.shape <;> simp [-List.length_eq_zero_iff] <;> omega
        have there := List.getElem?_eq_getElem inside
        have :=
          (ih _ (List.getElem_mem inside) (values i high _ there) (shorts i high _ there) (distincts i high _ there)).1
        simpa only [Node.part, node, List.getD_eq_getElem?_getD, List.getElem?_map, there, Option.map_some,
          Option.getD_some]
    have placed := returns v.items.length v.branch branch arity short.1
      (fun isEnum => by rw [isEnum] at tags branch; simp at tags branch; omega) f _ _ _ setting
      (by
        revert admits
        cases form.shape <;> simp [Sized, node] <;> intros <;> (try refine ⟨?_, ‹_›, ‹_›⟩) <;> exact ⟨by simp [*]⟩)
      (by revert holds; cases form.shape <;> exact id) fun _ => short.2
    unfold Hides
    rw [codec_eq run]
    constructor
    · intro b a k region start room
      have placed := placed b a k region start room
      show Ends True (form.rule.Encode ⟨node, v⟩ a k { region := b } >>= _) _
      cases result : form.rule.Encode ⟨node, v⟩ a k { region := b } with
      | error => rw [wp, result] at placed; exact placed
      | ok =>
        have placed := wp.of_run placed result
        refine ⟨placed.1, placed.2.1, placed.2.2.1, fun agrees within small => ?_⟩
        obtain ⟨_, s, read, next, word, bytes, branch, count, items⟩ := wp.ok (placed.2.2.2 agrees within small).2
        show (form.rule.Decode ⟨node, policy, wire⟩ a _ >>= _) = _
        rw [read, ← next, ← State.value_eq (v := v) word bytes branch count items]
        rfl
    · intro isArguments stop ws encoded agrees within small
      have placed := placed 0 0 frame.Head (by omega) (by omega) (by omega)
      change (form.rule.Encode ⟨node, v⟩ 0 frame.Head { region := 0 } >>= _) = _ at encoded
      cases result : form.rule.Encode ⟨node, v⟩ 0 frame.Head { region := 0 } <;>
        rw [result] at encoded <;> cases encoded
      exact ((wp.of_run placed result).2.2.2 agrees (by simpa using within) fun _ => small).1 isArguments

/-! ## Writes that tile never disagree -/

/-- Under this, writes weigh as many as there are at `p`. -/
def past (p : Int) (x : Int) : Int := if p < x then 1 else 0

theorem past_step (p q : Int) : past p (q + 1) - past p q = if p = q then 1 else 0 := by unfold past; omega

theorem count_nonneg (p ws) : 0 ≤ weigh (past p) ws := by
  induction ws with
  | nil => simp
  | cons x _ _ => rw [weigh, past_step]; omega

theorem count_pos {x : Int × Word} {ws} (mem : x ∈ ws) : 1 ≤ weigh (past x.1) ws := by
  obtain ⟨a, b, rfl⟩ := List.append_of_mem mem
  have := count_nonneg x.1 a; have := count_nonneg x.1 b
  rw [weigh_append, weigh, past_step]; omega

theorem lookup_only {x : Int × Word} {ws} (mem : x ∈ ws) (once : weigh (past x.1) ws ≤ 1) :
    ws.reverse.lookup x.1 = some x.2 := by
  obtain ⟨a, b, rfl⟩ := List.append_of_mem mem
  have : b.reverse.lookup x.1 = none := List.lookup_eq_none_iff.2 fun y mem => by
    have := count_nonneg x.1 a; have := count_pos (List.mem_reverse.1 mem)
    rw [weigh_append, weigh, past_step] at once
    simp only [bne_iff_ne]; intro same; rw [← same] at this; omega
  cases x; simp only [List.reverse_append, List.reverse_cons, List.lookup_append, this]; simp

/-- All that the claims need. -/
theorem Fits.encodes (steps : Steps grammar) (fits : Fits grammar t v) :
    tryEncode t v = .ok (encode t v) ∧ t.codec.frame.Head ≤ (encode t v).length ∧
    ((t.codec.frame.Dynamic = true → (encode t v).length < 2 ^ 256) →
      ∀ policy, decode policy t (encode t v) = .ok v) ∧
    (t.shape = .arguments → (encode t v).length < 2 ^ 256 →
      CanHide t.codec.frame (encode t v) 0 0 t.codec.frame.Head (encode t v).length) := by
  have both f policy wire := good (f := f) (policy := policy) (wire := wire) steps fits.type fits.value fits.arrayLength
    fits.distinctTags
  have placed f policy wire := (both f policy wire).1 0 0 t.codec.frame.Head (by omega) (by omega) (by omega)
  have head := (fits.type.sound steps).1
  cases result : t.codec.encode v 0 0 t.codec.frame.Head with
  | error e =>
    obtain ⟨_, name, rfl⟩ := result ▸ placed id (fun _ => true) []
    exact absurd (by rw [tryEncode, result]; rfl) (fits.required name)
  | ok x =>
    obtain ⟨stop, ws⟩ := x
    simp only [result, Ends, Int.zero_add] at placed
    have grows := (placed id (fun _ => true) []).1
    have tiles (x) (mem : x ∈ ws) : 0 ≤ x.1 ∧ x.1 < stop ∧ weigh (past x.1) ws ≤ 1 := by
      have := count_pos mem
      have weight := (placed (past x.1) (fun _ => true) []).2.2.1
      generalize weigh (past x.1) ws = count at *
      unfold past at weight; omega
    have inside : ws.any (·.1 < 0) = false := List.any_eq_false.2 fun x mem => by simpa using (tiles x mem).1
    have tried : tryEncode t v = .ok ((upTo 0 stop).map fun p => (ws.reverse.lookup p).getD 0) := by
      simp only [tryEncode, result, bind, Except.bind, inside]; rfl
    have made : encode t v = (upTo 0 stop).map fun p => (ws.reverse.lookup p).getD 0 := by rw [encode, tried]; rfl
    have length : (encode t v).length = stop := by simp [made, upTo]; omega
    have agrees : Agrees (encode t v) ws := fun x mem => by
      have ⟨low, high, once⟩ := tiles x mem
      have : x.1.toNat < stop.toNat := by omega
      simp [made, wordAt, upTo, low, this, Int.max_eq_left, lookup_only mem once]
    refine ⟨made ▸ tried, by omega, fun small policy => ?_, fun isArguments small => ?_⟩
    · have read := (placed id policy _).2.2.2 agrees (by omega) small
      simp [decode, read, length, Int.not_lt.2 grows, bind, Except.bind, pure, Except.pure]
    · exact length ▸ (both id (fun _ => true) _).2 isArguments stop ws result agrees (by omega) small

theorem Steps.succeeds (steps : Steps grammar) : EncodeSucceeds grammar := fun _ _ fits => (fits.encodes steps).1

theorem Steps.fits (steps : Steps grammar) : DecodeEncodeFits grammar :=
  fun _ _ fits small => (fits.encodes steps).2.2.1 fun _ => small

theorem Steps.static (steps : Steps grammar) : DecodeEncodeStatic grammar :=
  fun _ static _ fits => (fits.encodes steps).2.2.1 fun dynamic => by simp [isStatic, dynamic] at static

theorem Steps.dynamic (steps : Steps grammar) : DecodeEncodeDynamic grammar := fun t _ v => steps.fits t v

theorem Steps.arguments (steps : Steps grammar) : DecodeEncodeArguments grammar := by
  intro form top parts v isArguments t fits small policy
  have ⟨_, room, read, hides⟩ := fits.encodes steps
  have read := read (fun _ => small) policy
  have hides := hides isArguments small
  unfold decodeArguments encodeArguments hidden isStatic
  generalize encode t v = wire at *
  cases dynamic : t.codec.frame.Dynamic
  · simpa using read
  · obtain ⟨inner, head | ⟨head, offset⟩⟩ := hides dynamic <;> rw [head] at inner room ⊢
    · simpa [show ¬wire.length < t.codec.frame.Inner by omega] using read
    · match wire with
      | [] => simp at room
      | x :: rest =>
        obtain rfl : x = 1 := BitVec.eq_of_toNat_eq (by simp [numberAt, wordAt, head] at offset; simp; omega)
        simpa [show ¬rest.length < t.codec.frame.Inner by simp at inner; omega] using read

end Abi
