"""Studies: one spot solved on many boards, and reports that group hands, cards or boards."""
