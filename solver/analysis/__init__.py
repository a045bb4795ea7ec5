"""What players read: each hand's equity and EV, and each action's frequency and EV."""
