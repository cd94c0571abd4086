name: labels are worked out in order
