read_only:
  - terraform destroy -help
routine:
  - terraform plan -destroy -out plan.bin
  - terraform -chdir=infra init
  - terraform fmt -recursive
  - terraform state list
  - pulumi destroy --preview-only
  - cdk synth
  - ansible all -m ping
  - ansible-playbook site.yaml --check
unknown:
  - terraform apply plan.bin
  - terraform apply -auto-approve=false
  - pulumi up
  - cdk watch
  - ansible-playbook site.yaml
  - vagrant up
dangerous:
  - terraform -chdir=infra destroy
  - tofu apply --destroy
  - terraform apply -auto-approve
  - terragrunt run-all destroy
  - terragrunt run --all -- apply -destroy
  - terraform state rm aws_instance.web
  - terraform workspace delete staging
  - terraform force-unlock 1
  - pulumi stack rm prod
  - pulumi config --show-secrets
  - cdk destroy --all
  - serverless remove
  - ansible web -a 'rm -rf /srv/shop'
  - ansible web -m file -a 'path=/srv state=absent'
  - vagrant destroy -f
  - nomad job stop -purge web
  - consul kv delete -recurse shop/
  - etcdctl del --prefix /
  - virsh undefine web
