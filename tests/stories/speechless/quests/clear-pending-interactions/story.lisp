(define-storyline tale :on-activate (inn))
(define-quest (tale inn) :on-activate T
  (chat :on-activate T
    (:interaction ale :interactable host "| Brown.")
    (:interaction bye :interactable host "! eval (clear-pending-interactions)")))
