"""Child processes with deadlines, and pools of them. They know nothing of what they run."""
