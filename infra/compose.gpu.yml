# Gives Ollama the NVIDIA GPUs. The host needs the NVIDIA Container Toolkit.
# docker compose -f docker-compose.yml -f infra/compose.gpu.yml up -d
services:
  ollama:
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }
