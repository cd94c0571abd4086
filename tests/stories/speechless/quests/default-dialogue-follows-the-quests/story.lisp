(define-storyline tale :on-activate (inn))
(define-sequence-quest (tale inn) (:interact (host) "| Welcome."))
(define-default-interactions host
  (inn "| You again.")
  (T "| Who are you?"))
