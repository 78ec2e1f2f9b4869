# For `promtool test rules`. Each alert is quiet while all is well, and fires once it is not.
rule_files: [../../../deploy/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'whytap_database_up', values: 1x10 0x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapDatabaseDown }
      - eval_time: 30m
        alertname: WhytapDatabaseDown
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The service cannot use its database.

  - interval: 1m
    input_series:
      - { series: 'whytap_hosts_online', values: 0x30 }
      - { series: 'whytap_tasks{status="queued"}', values: 0x10 3x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapNoHostOnline }
      - eval_time: 30m
        alertname: WhytapNoHostOnline
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Tasks are queued, and no host is online.

  - interval: 1m
    input_series:
      - { series: 'whytap_devices{state="unhealthy"}', values: 0x10 1x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapDeviceUnhealthy }
      - eval_time: 30m
        alertname: WhytapDeviceUnhealthy
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A device takes no tasks. ListHosts says why.

  - interval: 1m
    input_series:
      - { series: 'whytap_queue_oldest_seconds', values: 60x10 2000x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapQueueStalled }
      - eval_time: 30m
        alertname: WhytapQueueStalled
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A task has been queued for over 30 minutes. Its waiting_reason says why.

  - interval: 1m
    input_series:
      - { series: 'whytap_tasks_ended_total{status="succeeded"}', values: 0+5x30 }
      - { series: 'whytap_tasks_ended_total{status="error"}', values: 0x10 0+5x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapTasksEndInErrors }
      - eval_time: 30m
        alertname: WhytapTasksEndInErrors
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Over a fifth of recent tasks ended in an error, or were lost.

  - interval: 1m
    input_series:
      - { series: 'whytap_search_backlog', values: 5x10 20000x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapSearchBehind }
      - eval_time: 30m
        alertname: WhytapSearchBehind
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Over 10,000 decisions cannot be searched yet.

  - interval: 1m
    input_series:
      - { series: 'whytap_certificate_expiry_timestamp_seconds', values: 1210260x30 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapCertificateExpires }
      - eval_time: 30m
        alertname: WhytapCertificateExpires
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The TLS certificate expires within 14 days.

  - interval: 1m
    input_series:
      - { series: 'whytap_token_expiry_timestamp_seconds', values: 0x10 86400x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: WhytapTokenExpires }
      - eval_time: 30m
        alertname: WhytapTokenExpires
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A token expires within 7 days. Replace it with `cloud-service token rotate`.
