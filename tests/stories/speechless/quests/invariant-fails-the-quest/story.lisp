(define-storyline tale :variables (rude) :on-activate T
  (visit :on-activate (greet)
    (greet :invariant (not rude) :condition all-complete :on-activate T :on-complete (supper)
      (:interaction hello :interactable host "
- Bow.
- Nod.
- Sneer.
  ! setf rude T"))))
(define-task (tale visit supper) :on-activate (eat) :condition all-complete
  (:interaction eat :interactable host "| Sit down."))
