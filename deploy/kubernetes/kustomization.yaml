# Needs Kubernetes 1.29 and the secret that docs/deploy.md describes. Then: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [workers.yaml, ops.yaml]
images:
  - { name: wiresieve, newName: registry.example.com/wiresieve, newTag: 0.2.0 }
patches:
  - { path: pod.yaml, target: { kind: Deployment } }
