-- The console's administrators, and their sessions.

-- Indexes for the console's lists.

-- Sign-on.

-- Recovery, and outsiders.

-- Other organisations.
