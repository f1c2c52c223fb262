read_only:
  - docker system prune --help
routine:
  - docker ps -a
  - docker build -t shop .
  - docker compose -f dev.yaml logs -f web
  - docker volume ls
  - docker image inspect rm
  - docker compose --dry-run down -v
unknown:
  - docker run --rm -v "$PWD":/app -w /app node:20 npm test
  - docker run -d -v data:/var/lib/postgresql/data postgres
  - docker compose up -d
  - docker compose down
  - docker stop web
dangerous:
  - docker --context prod container rm -f web
  - docker system prune -af
  - podman volume rm data
  - docker-compose -p shop down --volumes
  - docker push example/shop
  - docker compose down -v
  - docker rm help
  - docker buildx build --push .
  - docker run -v /:/host alpine ls
  - docker run --mount type=bind,src=$HOME/.ssh,dst=/keys alpine ls
  - docker run -v /var/run/docker.sock:/var/run/docker.sock alpine
  - docker run --privileged alpine
  - docker exec -it -u root web rm -rf /srv/uploads
  - docker compose exec -T web sh -c 'rm -rf /srv/uploads'
  - docker run amazon/aws-cli s3 rb s3://assets
  - skopeo copy dir:image docker://example/shop
  - lxc delete web
  - colima delete
