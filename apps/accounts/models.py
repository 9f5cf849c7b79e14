from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone


class Scope(models.TextChoices):
    INGEST = "ingest", "Ingest: send events"
    READ = "read", "Read: query the API"
    ADMIN = "admin", "Admin: use every route of the API"


class Token(models.Model):
    """An API token. Only its hash is kept, so it is shown once, when it is made."""

    name = models.CharField(max_length=200, help_text="Who or what uses it, such as “Production Airflow”.")
    scope = models.CharField(max_length=20, choices=Scope.choices, default=Scope.INGEST)
    namespaces = ArrayField(models.TextField(), default=list, blank=True)
    """The job namespaces that it is limited to. With none, it has no limit."""
    prefix = models.CharField(max_length=16, editable=False, help_text="Its first characters.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True, help_text="In UTC. Leave it empty for never.")
    revoked_at = models.DateTimeField(null=True, editable=False)
    last_used_at = models.DateTimeField(null=True, editable=False, help_text="To within a minute.")

    new_secret: str | None = None
    """Never stored: the admin keeps it here between issuing a token and showing it."""

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class ProviderAccount(models.Model):
    """Who a user is to an OIDC provider. Only this identifies them, since names and addresses are reused."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="provider_account")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_subject")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"


class SignInCount(models.Model):
    """The failed attempts at one username, or from one address, in a period."""

    key = models.CharField(max_length=64, primary_key=True)
    """A keyed hash, because people type their password into the wrong field."""
    attempts = models.IntegerField()
    ends_at = models.DateTimeField()
