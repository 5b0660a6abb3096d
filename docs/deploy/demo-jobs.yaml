# The jobs of docker-compose.yml. docs/reference/job-files.md describes the format.
groups:
  - app: demo
    title: Three executors

calendars:
  - name: weekdays
    blackouts: ["sun 02:00..04:00 Maintenance"]

templates:
  demo: &demo
    group: demo
    tags: [demo]

jobs:
  - <<: *demo
    name: heartbeat
    description: Runs every two seconds, on each executor in turn.
    schedule: {type: fixed_rate, seconds: 2}
    misfire: fire_all
    task: {type: script, language: shell, source: echo "all is well on $HOSTNAME"}

  - <<: *demo
    name: count-files
    description: A broadcast. Each executor gets one shard.
    schedule: {type: cron, expression: "* * * * *"}
    routing: broadcast
    task:
      type: script
      language: python
      source: |
        import os
        import sys

        shard, total = int(sys.argv[2]), int(sys.argv[3])
        mine = sorted(os.listdir("/usr/bin"))[shard::total]
        print(f"shard {shard} of {total} counted {len(mine)} files")

  - <<: *demo
    name: charge-cards
    description: Always fails, so an alarm reaches the mail catcher.
    owner: payments
    schedule: {type: cron, expression: "*/5 * * * *"}
    retry: {count: 1, delay_seconds: 2}
    alarm:
      emails: [oncall@example.com]
    task:
      type: script
      language: shell
      source: |
        echo "charging 128 cards"
        echo "the payment gateway answered 503" >&2
        exit 1

  - <<: *demo
    name: back-up-orders
    description: Gets a password from a secret, and prints it by mistake. Its log has *** instead.
    schedule: {type: cron, expression: "0 * * * *"}
    env:
      PGPASSWORD: ${belfry.secret.db}
    task: {type: script, language: shell, source: echo "connecting with $PGPASSWORD"}

  - <<: *demo
    name: close-month
    description: Due on the last working day of the month, and starts a flow.
    schedule: {type: cron, expression: "0 0 18 L * ?"}
    calendar: {name: weekdays, days_off: previous}
    params: "${belfry.due_at:%Y-%m}"
    children: [count-sales, count-refunds]
    task: {type: script, language: shell, source: echo "closing $1"}

  - <<: *demo
    name: count-sales
    task: {type: script, language: shell, source: "sleep 2; echo 'belfry-result: 128 sales'"}

  - <<: *demo
    name: count-refunds
    task: {type: script, language: shell, source: "sleep 1; echo 'belfry-result: 3 refunds'"}

  - <<: *demo
    name: publish-totals
    description: Waits for both counts, and gets their results.
    after:
      parents: [count-sales, count-refunds]
    params: "${belfry.parent_message}"
    task: {type: script, language: shell, source: echo "$1"}
