(define-storyline tale :on-activate (a))
(define-quest (tale a) :on-activate (one)
  (one :on-activate T :on-complete (two)
    (:interaction chat :interactable miller "
- Skip ahead.
  ! eval (complete 'two)
- Wait."))
  (two))
