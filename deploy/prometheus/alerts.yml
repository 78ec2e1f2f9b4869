# Alert rules for cloud-service. Name this file under rule_files in prometheus.yml.
groups:
  - name: whytap
    rules:
      - alert: WhytapDatabaseDown
        expr: whytap_database_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The service cannot use its database.

      - alert: WhytapNoHostOnline
        expr: max(whytap_hosts_online) == 0 and max(whytap_tasks{status="queued"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Tasks are queued, and no host is online.

      - alert: WhytapDeviceUnhealthy
        expr: max(whytap_devices{state="unhealthy"}) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A device takes no tasks. ListHosts says why.

      - alert: WhytapQueueStalled
        expr: max(whytap_queue_oldest_seconds) > 1800
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A task has been queued for over 30 minutes. Its waiting_reason says why.

      - alert: WhytapTasksEndInErrors
        expr: >
          sum(increase(whytap_tasks_ended_total{status=~"error|lost"}[15m]))
          > 0.2 * sum(increase(whytap_tasks_ended_total[15m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a fifth of recent tasks ended in an error, or were lost.

      - alert: WhytapSearchBehind
        expr: max(whytap_search_backlog) > 10000
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over 10,000 decisions cannot be searched yet.

      - alert: WhytapCertificateExpires
        expr: whytap_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The TLS certificate expires within 14 days.

      - alert: WhytapTokenExpires
        expr: max(whytap_token_expiry_timestamp_seconds > 0) - time() < 7 * 86400
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A token expires within 7 days. Replace it with `cloud-service token rotate`.
