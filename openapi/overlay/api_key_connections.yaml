summary: The keys that channels such as Slack and Telegram use.

methods:
  create: Check and store a channel's key, for a deployment to use.
