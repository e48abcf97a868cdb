# Each feed, and the mapping whose active version it runs.
acme: badges
