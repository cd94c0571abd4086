;; (define-quest (tale forge)) is how it is used.
(defmacro define-quest ((storyline name) &body body) #\( )
