# An application on an XXL-JOB library, with a bridge beside it. It needs the admins and the Secret
# of kubernetes.yaml. See docs/how-to/bridge-an-application.md.
#
# A StatefulSet, so that the bridge finds its journal again. A Deployment with an emptyDir works
# too, but a pod that is lost then takes its unsent results with it.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop
spec:
  serviceName: shop
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      # BELFRY_DRAIN_SECONDS, and time for both containers to stop after that.
      terminationGracePeriodSeconds: 345
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        # One user for both, so that the bridge may remove the application's log files.
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: application
          image: registry.example.com/shop:1.0.0
          env:
            - {name: XXL_JOB_ADMIN_ADDRESSES, value: "http://127.0.0.1:9998/xxl-job-admin"}
            - {name: XXL_JOB_EXECUTOR_APPNAME, value: shop}
            - {name: XXL_JOB_EXECUTOR_ADDRESS, value: "http://127.0.0.1:9999"}
            - {name: XXL_JOB_EXECUTOR_LOGPATH, value: /job-logs}
            - name: XXL_JOB_ACCESSTOKEN
              valueFrom:
                secretKeyRef: {name: belfry, key: access-token}
          lifecycle:
            # The bridge answers when its runs have ended. Only then does the application get SIGTERM.
            preStop:
              httpGet: {path: /drained, port: 9990}
          volumeMounts:
            - {name: job-logs, mountPath: /job-logs}
        - name: bridge
          image: registry.example.com/belfry-executor:0.1.0
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - {name: BELFRY_ADVERTISE, value: "http://$(POD_IP):9990"}
            - {name: BELFRY_ADMIN, value: "http://belfry-admin:8080"}
            - {name: BELFRY_APP, value: shop}
            - {name: BELFRY_BRIDGE, value: "127.0.0.1:9998"}
            - {name: BELFRY_BRIDGE_LOG_DIR, value: /job-logs}
            - {name: BELFRY_DRAIN_SECONDS, value: "300"}
            - {name: BELFRY_MAX_TOTAL_LOG_MIB, value: "8192"}
            - name: BELFRY_ACCESS_TOKEN
              valueFrom:
                secretKeyRef: {name: belfry, key: access-token}
          ports:
            - {name: bridge, containerPort: 9990}
          # No readiness probe: a bridge that drains must not take the application out of its Service.
          livenessProbe:
            httpGet: {path: /healthz, port: bridge}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 20m, memory: 32Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/belfry}
            - {name: job-logs, mountPath: /job-logs}
      volumes:
        - name: job-logs
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
