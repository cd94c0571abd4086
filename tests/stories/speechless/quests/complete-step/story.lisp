(define-storyline tale :on-activate (road))
(define-sequence-quest (tale road) (:complete (toll wolves)))
(define-sequence-quest (tale toll) (:interact (keeper) "| A penny."))
