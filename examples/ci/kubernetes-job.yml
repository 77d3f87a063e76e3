# Needs Kubernetes 1.33, an image with abicheck in it, and a ReadWriteMany claim named abicheck.
# When the Job ends, whether or not it failed, run: abicheck merge /results/shard-*.json
apiVersion: batch/v1
kind: Job
metadata:
  name: abicheck
spec:
  completionMode: Indexed
  completions: 16
  parallelism: 16
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # An eviction or a pre-emption is not the shard's fault, so it costs no retry.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # A violation (1) or bad usage (2) would only happen again. An interrupted shard (3) resumes.
      - action: FailIndex
        onExitCodes:
          containerName: abicheck
          operator: In
          values: [1, 2]
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: abicheck
          image: abicheck:0.3.0
          command: [abicheck]
          args:
            - --depth=6
            - --shard=$(SHARD)/16
            - --checkpoint=/results/checkpoint-$(SHARD)
            - --format=json
            - --out=/results/shard-$(SHARD).json
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          volumeMounts:
            - name: results
              mountPath: /results
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: abicheck
