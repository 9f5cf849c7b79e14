from django.urls import path

from apps.events import views
from apps.events.imports.upload_view import UploadView
from apps.events.imports.views import DefinitionsView
from apps.events.reporting import readiness_report

urlpatterns = [
    # The webhook for single events shares its path with a read route, so `apps.marquez` has it.
    path("api/v1/lineage/batch", views.BatchWebhook.as_view()),
    path("api/import", UploadView.as_view()),
    path("api/import/definitions", DefinitionsView.as_view()),
    path("api/readiness/report", readiness_report),
    path("api/replay", views.ReplayView.as_view()),
    path("healthz", views.HealthView.as_view()),
]
