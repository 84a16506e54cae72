release: knownfix migrate
web: knownfix serve --host 0.0.0.0
worker: knownfix worker
beat: knownfix beat
runner: env -u GITHUB_PRIVATE_KEY -u GITHUB_WEBHOOK_SECRET -u DATABASE_URL knownfix runner
