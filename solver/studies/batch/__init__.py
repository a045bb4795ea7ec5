"""`saddle batch`: one spot solved on many boards, in a folder that a later run can complete."""
