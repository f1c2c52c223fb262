read_only:
  - gh --version
  - gh repo delete --help
routine:
  - gh pr view "$NUMBER" --json title
  - gh run list -R acme/shop
  - gh search issues delete
  - gh api "repos/acme/shop/pulls/$NUMBER/comments" --paginate
  - gh api -X GET search/issues -f q=crash
  - gh api graphql -f query='{ viewer { login } }'
  - gh pr checkout 12
  - glab mr list
unknown:
  - gh my-extension list
  - gh label clone acme/site
  - gh pr create --title 'Delete the old page' --body Done
  - gh pr merge 12 --squash
  - gh api repos/acme/shop/issues -f title=Crash
  - gh api "$REQUEST"
  - gh api graphql -f query='mutation { addStar(input:$star) { clientMutationId } }'
  - gh release create v2 -t Second
dangerous:
  - gh repo delete acme/shop --yes
  - gh api -XDELETE repos/acme/shop
  - gh api graphql -f query='mutation { deleteIssue(input:$issue) { clientMutationId } }'
  - gh api -X PATCH repos/acme/shop -F private=false
  - gh repo edit --visibility public
  - gh pr merge 12 --admin
  - gh pr checkout 12 -f
  - gh auth token
  - gh auth status -t
  - gh gist create notes.txt
  - gh release upload v2 app.zip
  - gh issue comment 3 --body-file .env
  - glab variable delete REGION
