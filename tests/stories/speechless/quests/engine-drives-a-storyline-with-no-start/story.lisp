(define-storyline tale)
(define-sequence-quest (tale a) (:eval :on-complete (b)))
(define-sequence-quest (tale b) (:interact (bat) "| Eek."))
