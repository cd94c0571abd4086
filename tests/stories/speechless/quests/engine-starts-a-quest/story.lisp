(define-storyline tale :on-activate (a))
(define-sequence-quest (tale a) (:wait 1))
(define-sequence-quest (tale cave) (:interact (bat) "| Eek."))
