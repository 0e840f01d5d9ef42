apiVersion: 1
providers:
  - name: sverka
    type: file
    folder: Sverka
    options:
      path: /usr/share/sverka/grafana/dashboards
