# Two admins, and three executors for the group `billing`. It needs your own images, your public
# URL, and a Secret named `belfry` with the keys database-url, admin-password, access-token and
# secret-key. Make that last one with `openssl rand -hex 32`, and keep a copy outside the cluster.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: belfry-admin
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {app: belfry-admin}
  template:
    metadata:
      labels: {app: belfry-admin}
    spec:
      # The 5 s of preStop, and the 40 s that an admin takes at most to stop.
      terminationGracePeriodSeconds: 50
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: belfry-admin}
      containers:
        - name: admin
          image: registry.example.com/belfry-admin:0.1.0
          env:
            - {name: BELFRY_PUBLIC_URL, value: "https://belfry.example.com"}
            - {name: BELFRY_DATABASE_URL_FILE, value: /secrets/admin/database-url}
            - {name: BELFRY_ADMIN_PASSWORD_FILE, value: /secrets/admin/admin-password}
            - {name: BELFRY_ACCESS_TOKEN_FILE, value: /secrets/admin/access-token}
            - {name: BELFRY_SECRET_KEY_FILE, value: /secrets/admin/secret-key}
            - {name: BELFRY_LOG_FORMAT, value: json}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The Service takes a moment to stop sending requests here.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /secrets/admin, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: belfry}
---
apiVersion: v1
kind: Service
metadata:
  name: belfry-admin
spec:
  selector: {app: belfry-admin}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: belfry-admin
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: belfry-admin}
---
apiVersion: v1
kind: Service
metadata:
  name: billing-executor
spec:
  clusterIP: None
  selector: {app: billing-executor}
  ports:
    - {name: http, port: 9999, targetPort: http}
---
# A StatefulSet, so that a pod finds its journal and its logs again after a restart.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: billing-executor
spec:
  serviceName: billing-executor
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: billing-executor}
  template:
    metadata:
      labels: {app: billing-executor}
    spec:
      # BELFRY_DRAIN_SECONDS, and the 20 s that stopping and reporting take at most after that.
      terminationGracePeriodSeconds: 330
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: executor
          image: registry.example.com/belfry-executor:0.1.0
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - {name: BELFRY_ADVERTISE, value: "http://$(POD_IP):9999"}
            - {name: BELFRY_ADMIN, value: "http://belfry-admin:8080"}
            - {name: BELFRY_APP, value: billing}
            - {name: BELFRY_ACCESS_TOKEN_FILE, value: /secrets/executor/access-token}
            - {name: BELFRY_ALLOW_SCRIPTS, value: "true"}
            - {name: BELFRY_DRAIN_SECONDS, value: "300"}
            - {name: BELFRY_MAX_TOTAL_LOG_MIB, value: "8192"}
            - {name: BELFRY_LOG_FORMAT, value: json}
          ports:
            - {name: http, containerPort: 9999}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/belfry}
            - {name: secrets, mountPath: /secrets/executor, readOnly: true}
      volumes:
        - name: secrets
          secret:
            secretName: belfry
            # Scripts can read what the executor can, so it gets nothing else.
            items:
              - {key: access-token, path: access-token}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
