"""What scripts have told each group to do, and the routes that follow from it."""
