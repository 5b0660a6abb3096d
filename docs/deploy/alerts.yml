# Prometheus rules for what Belfry's own alarms cannot tell you, or tell you through a channel
# that may be broken. Every admin reports the database's figures, hence `max`.
groups:
  - name: belfry
    rules:
      - alert: BelfryNoAdminIsReady
        expr: absent(belfry_ready == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No admin reports that it is firing jobs; see /readyz, and whether the scrape works"

      - alert: BelfryCannotBeScraped
        expr: up{job=~"belfry.*"} == 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} is down, or refuses the scrape's token"

      - alert: BelfryAdminIsNotReady
        expr: belfry_ready == 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} is not doing its work; /readyz says why"

      - alert: BelfryIsBehind
        expr: max(belfry_overdue_seconds) > 30
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "A due time has waited {{ $value | humanizeDuration }} to be fired"

      - alert: BelfryRunsAreLate
        expr: histogram_quantile(0.99, sum by (le) (rate(belfry_lateness_seconds_bucket[10m]))) > 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "One run in a hundred is over a second late"

      - alert: BelfryRunsAreLost
        expr: sum(increase(belfry_runs_ended_total{state="lost"}[15m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Executors have died or forgotten runs"

      - alert: BelfryBacklog
        expr: max(belfry_live_runs{state="waiting"}) > 500
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} runs are waiting"

      - alert: BelfryAlarmsDoNotArrive
        expr: max(belfry_broken_channels) > 0 and max(belfry_waiting_alarms) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Alarms wait for a broken channel"

      - alert: BelfryLogStoreIsFailing
        expr: belfry_log_store_failing == 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} cannot write to the log store"

      - alert: BelfryResultsAreNotTaken
        expr: min_over_time(belfry_executor_unreported_results[5m]) > 0 and increase(belfry_executor_duration_seconds_count[1m]) == 0
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} holds results that no admin takes"

  # These need a scrape with an API token.
  - name: belfry-by-name
    rules:
      - alert: BelfryGroupHasNoExecutor
        expr: max by (group) (belfry_group_executors) == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The group {{ $labels.group }} has no executor"

      - alert: BelfryNightlyJobIsStale
        expr: time() - max by (group, name) (belfry_job_last_success_timestamp_seconds{name=~"nightly-.*"}) > 26 * 3600
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.group }}/{{ $labels.name }} has not succeeded for 26 hours"

      - alert: BelfryJobHasNeverSucceeded
        expr: max by (group, name) (belfry_job_consecutive_failures) > 0 unless on (group, name) belfry_job_last_success_timestamp_seconds
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.group }}/{{ $labels.name }} fails, and has never succeeded"
