(define-storyline tale :on-activate (a))
(define-sequence-quest (tale a)
  (:interact (smith) "
- Stay.
- Storm off.
  ! eval (deactivate interaction)"))
