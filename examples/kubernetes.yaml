# Checks the GPUs of four nodes, and names those that stand out. Set the image to one that holds
# gpubench and bash, the claim to a volume that all nodes can write, and the three 4s and the two
# 8s to your cluster's. The verdict is in the log of the pod with index 0.
apiVersion: batch/v1
kind: Job
metadata:
  name: gpubench
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 0
  activeDeadlineSeconds: 900
  template:
    metadata:
      labels:
        app: gpubench
    spec:
      restartPolicy: Never
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app: gpubench
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: gpubench-results
      containers:
        - name: gpubench
          image: gpubench
          workingDir: /results
          volumeMounts:
            - {name: results, mountPath: /results}
          resources:
            limits:
              nvidia.com/gpu: 8
          env:
            - {name: NODES, value: "4"}
            - name: GPUBENCH_HOST
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            - name: GPUBENCH_JOB
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/controller-uid']"}
          command: [bash, -c]
          args:
            - |
              mkdir -p "$GPUBENCH_JOB"
              gpubench smoke --device all --json "{job}/$JOB_COMPLETION_INDEX.json"
              [ "$JOB_COMPLETION_INDEX" = 0 ] || exit 0
              # A node that has written nothing after five minutes is reported as missing.
              files=()
              for ((i = 0; i < NODES; i++)); do
                files+=("$GPUBENCH_JOB/$i.json")
                while [ ! -e "${files[i]}" ] && ((SECONDS < 300)); do sleep 1; done
              done
              gpubench fleet "${files[@]}" --gpus 8
