from django.urls import path

from apps.retention import views

urlpatterns = [
    path("api/prune", views.PruneView.as_view()),
    path("api/prune/<int:id>", views.prune_report),
]
