"""What the merchant sees and teaches: titles, the inbox, gaps, and an evaluation."""
